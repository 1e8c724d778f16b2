"""The models that TARS knows by name."""

import json
from collections.abc import Iterable
from pathlib import Path

from tars.config import Config
from tars.errors import ModelError
from tars.models import hardware
from tars.models.bert import convert_bert
from tars.models.embedder import is_remote
from tars.models.store import ONNX_FILE, Model, copy_onnx, onnx_in
from tars.models.whisper import WHISPER_FILES, convert_whisper

CORES_FOR_SMALL = 4  # with fewer, small falls behind live speech


def _whisper(size: str, megabytes: int, ready: str) -> Model:
    return Model(f"openai/whisper-{size}", "speech", convert_whisper, WHISPER_FILES, megabytes, ready, alias=size)


WHISPERS = (
    _whisper("tiny", 154, "Systran/faster-whisper-tiny"),
    _whisper("base", 293, "Systran/faster-whisper-base"),
    _whisper("small", 970, "Systran/faster-whisper-small"),
    _whisper("large-v3-turbo", 1621, "mobiuslabsgmbh/faster-whisper-large-v3-turbo"),
)
# The local extractor was trained on this one, so it is needed whichever embedder serves recall.
DEFAULT_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
EMBEDDER = Model(DEFAULT_EMBEDDER, "search and notes", convert_bert, megabytes=480, alias="embedder")
RERANKER = Model("cross-encoder/ms-marco-MiniLM-L6-v2", "recall --deep", convert_bert, megabytes=92, alias="reranker")
SPEAKERS = Model(
    "Wespeaker/wespeaker-voxceleb-resnet34-LM",
    "speakers",
    copy_onnx,
    ("voxceleb_resnet34_LM.onnx",),
    megabytes=27,
    alias="speakers",
    is_onnx=True,
)
KNOWN = (*WHISPERS, EMBEDDER, RERANKER, SPEAKERS)


def known_model(name: str, among: Iterable[Model]) -> Model | None:
    return next((model for model in among if name in (model.name, model.alias)), None)


def speech_model(name: str, *, on_gpu: bool = False) -> Model:
    """`name` is "auto", a size, a hub name or a folder."""
    if name == "auto":
        name = "large-v3-turbo" if on_gpu else "small" if hardware.usable_cores() >= CORES_FOR_SMALL else "base"
    return known_model(name, WHISPERS) or Model(name, "speech", convert_whisper, WHISPER_FILES)


def encoder_model(name: str, purpose: str) -> Model:
    """`name` is a hub name or a folder."""
    return EMBEDDER if name == EMBEDDER.name else Model(name, purpose, convert_bert)


def speaker_model(name: str) -> Model | None:
    """`name` is "auto", a hub name, a folder or an ONNX file. Empty is none."""
    if name in ("auto", SPEAKERS.name):
        return SPEAKERS
    return Model(name, "speakers", copy_onnx, (ONNX_FILE, f"onnx/{ONNX_FILE}"), is_onnx=True) if name else None


def models_in_use(config: Config) -> list[Model]:
    """Those that these settings need on this machine."""
    on_gpu = config.speech.device == "auto" and hardware.has_gpu() and hardware.load_cublas()
    models = [speech_model(config.speech.model, on_gpu=on_gpu), EMBEDDER]
    if config.embedding.model != DEFAULT_EMBEDDER and not is_remote(config.embedding):
        models.append(encoder_model(config.embedding.model, "search"))
    return [*models, *filter(None, [speaker_model(config.speech.speaker_model)])]


def recognise(folder: Path) -> Model:
    """The known model that a folder holds, going by its name or by the name in its config.json."""
    if folder.suffix == ".onnx" and folder.is_file():
        return SPEAKERS
    if not folder.is_dir():
        raise ModelError(f"There is no folder {folder}: give the one that holds the model's files.")
    try:
        published_as = str(json.loads((folder / "config.json").read_bytes())["_name_or_path"])
    except (OSError, ValueError, KeyError, TypeError):
        published_as = ""
    for model in KNOWN:
        ending = model.name.partition("/")[2]
        if folder.resolve().name.endswith(ending) or folder.name == model.alias or published_as == model.name:
            return model
    if onnx_in(folder) and not (folder / "tokenizer.json").exists():  # a model of text may come with ONNX too
        return SPEAKERS
    aliases = ", ".join(model.alias for model in KNOWN)
    raise ModelError(f"Cannot tell which model {folder} holds: add --as with one of {aliases}.")
