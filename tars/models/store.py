"""The folder of ready models, and getting a model into it."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from filelock import FileLock

from tars.errors import ModelError
from tars.home import model_cache
from tars.models import hub
from tars.report import Reporter

READY_FILE = "model.bin"  # what marks a folder as a CTranslate2 model
ONNX_FILE = "model.onnx"
PUBLISHED_FILE = "model.safetensors"
COMMON_FILES = ("config.json", "tokenizer.json")
# A ready model has some of these too.
READY_EXTRAS = ("vocabulary.json", "vocabulary.txt", "preprocessor_config.json", "head.npz")


@dataclass(frozen=True)
class Model:
    name: str  # the publisher's repository on the hub, or a folder
    purpose: str
    convert: Callable[[Path, Path], None]
    files: Sequence[str] = (*COMMON_FILES, PUBLISHED_FILE)  # what `convert` reads
    megabytes: int | None = None  # of the publisher's files, where it is known
    ready: str = ""  # a repository that holds it already converted
    alias: str = ""  # a short name for settings and commands
    is_onnx: bool = False  # one file that needs no converting; `files` are the names that it may have on the hub


class ModelStore:
    def __init__(self, reporter: Reporter, cache: Path | None = None) -> None:
        self._reporter = reporter
        self.root = (cache or model_cache()) / "models"

    def folder(self, model: Model) -> Path:
        local = Path(model.name).expanduser()
        if model.is_onnx and (local.exists() or local.suffix == ".onnx"):
            return local
        if (local / READY_FILE).is_file():
            return local
        name = str(local.resolve()) if local.is_dir() else model.name
        return self.root / name.strip("/\\").replace("/", "--").replace("\\", "--").replace(":", "")

    def has(self, model: Model) -> bool:
        folder = self.folder(model)
        return bool(onnx_in(folder)) if model.is_onnx else (folder / READY_FILE).exists()

    def fetch(self, model: Model, *, again: bool = False) -> Path:
        """The folder of the ready model. Only the first call uses the network, unless one here is to be replaced."""
        target = self.folder(model)
        if again and target.parent != self.root:
            raise ModelError(f"{target} is your own, so TARS cannot fetch it: put a whole copy there.")
        if again or not self.has(model):
            if target.parent != self.root:
                raise _no_onnx(target)
            with self._alone(target):
                if again or not self.has(model):  # or another process fetched it while this one waited
                    local, downloads = Path(model.name).expanduser(), Path(f"{target}.download")
                    _prepare(model, local if local.is_dir() else self._download(model, downloads), target)
                    shutil.rmtree(downloads, ignore_errors=True)
        _require_files(target, () if model.is_onnx else COMMON_FILES)
        return target

    def fetch_files(self, repository: str, names: Sequence[str]) -> Path:
        """The folder that holds these files of a repository, for a model that is used just as it was published."""
        target = self.root / repository.replace("/", "--")
        if absent := [name for name in names if not (target / Path(name).name).exists()]:
            with self._alone(target):
                files = [file for name in absent if (file := hub.locate(repository, name))]
                if len(files) < len(absent):
                    raise ModelError(f"The hub has no {Path(absent[0]).name} in {repository}: check the name.")
                hub.download(files, target, partial(self._reporter.progress, f"Downloading {Path(names[0]).stem}"))
        return target

    def install(self, model: Model, source: Path) -> Path:
        """Take a model from a folder in either form, in place of any that is here."""
        target = self.folder(model)
        if model.is_onnx and target.parent != self.root:
            raise ModelError(f"{target} is used where it lies: set speech.speaker_model to {source} instead.")
        if source.resolve() != target.resolve():
            with self._alone(target):
                _prepare(model, source, target)
        return target

    def _download(self, model: Model, downloads: Path) -> Path:
        hub.download(_locate(model), downloads, partial(self._reporter.progress, f"Downloading {model.name}"))
        return downloads

    @contextmanager
    def _alone(self, target: Path) -> Iterator[None]:
        try:
            self.root.mkdir(parents=True, exist_ok=True)
            with FileLock(f"{target}.lock"):
                yield
        except OSError as error:
            raise ModelError(
                f"Cannot keep a model in {self.root} ({error.strerror}): make room, or set TARS_CACHE elsewhere."
            ) from error


def _locate(model: Model) -> list[hub.RemoteFile]:
    """A converted model's files if the hub has them, else the publisher's."""
    if model.is_onnx:
        return [_locate_onnx(model)]
    for repository in filter(None, (model.ready, model.name)):
        if weights := hub.locate(repository, READY_FILE):
            return [*filter(None, (hub.locate(repository, name) for name in (*COMMON_FILES, *READY_EXTRAS))), weights]
    files = []
    for name in model.files:
        if not (file := hub.locate(model.name, name)):
            raise ModelError(
                f"The hub has no {name} for {model.name}: check the name, or use `tars models install FOLDER`."
            )
        files.append(file)
    return files


def _locate_onnx(model: Model) -> hub.RemoteFile:
    def names() -> Iterator[str]:
        yield from model.files
        if not model.alias:  # a model that TARS knows has no other name
            yield from sorted((name for name in hub.names(model.name) if name.endswith(".onnx")), key=len)

    if file := next(filter(None, (hub.locate(model.name, name) for name in names())), None):
        return file
    raise ModelError(f"The hub has no ONNX file for {model.name}: check the name, or use `tars models install FILE`.")


def onnx_in(path: Path) -> Path | None:
    """The file itself, or a folder's. Of several, the one with the shortest name: the others are its variants."""
    files = [path] if path.is_file() else sorted(path.glob("*.onnx")) or sorted(path.glob("onnx/*.onnx"))
    return min(files, key=lambda file: len(file.name), default=None)


def copy_onnx(source: Path, target: Path) -> None:
    if not (file := onnx_in(source)):
        raise _no_onnx(source)
    shutil.copyfile(file, target / ONNX_FILE)


def _no_onnx(path: Path) -> ModelError:
    return ModelError(f"There is no ONNX file at {path}: check the path.")


def _prepare(model: Model, source: Path, target: Path) -> None:
    """Built beside its place and renamed, so that a crash leaves no half of a model."""
    is_ready = not model.is_onnx and (source / READY_FILE).is_file()
    if not model.is_onnx:
        _require_files(source, COMMON_FILES if is_ready else model.files)
    building = Path(f"{target}.converting")
    shutil.rmtree(building, ignore_errors=True)
    building.mkdir()
    if is_ready:
        for name in (READY_FILE, *COMMON_FILES, *READY_EXTRAS):
            if (source / name).is_file():
                shutil.copyfile(source / name, building / name)
    else:
        _convert(model, source, building)
    shutil.rmtree(target, ignore_errors=True)
    building.rename(target)


def _convert(model: Model, source: Path, target: Path) -> None:
    from safetensors import SafetensorError

    try:
        model.convert(source, target)
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise ModelError(
            f"The files in {source} are damaged or are not a model for {model.purpose} ({error}): get them again."
        ) from error


def _require_files(folder: Path, names: Sequence[str]) -> None:
    if absent := [name for name in names if not (folder / name).is_file()]:
        raise ModelError(f"{folder} is not a whole model, since it lacks {', '.join(absent)}: get the model again.")
