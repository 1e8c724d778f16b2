"""The spoken voice: Piper, which is an optional extra, and what of a reply there is to say."""

import os
import re
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from markdown_it import MarkdownIt

from tars.audio.samples import Samples, silence
from tars.errors import ConfigError, ModelError
from tars.models.store import ModelStore
from tars.text import sentences

VOICES = "rhasspy/piper-voices"
SECONDS_BETWEEN_SENTENCES = 0.2

_NAME = re.compile(r"(?P<locale>(?P<language>[a-z]{2,3})_[A-Z]{2})-(?P<speaker>\w+)-(?P<quality>\w+)")
_ADDRESS = re.compile(r"https?://\S*[^\s.,;:!?)]")


class SpokenVoice:
    def __init__(self, name: str, store: ModelStore) -> None:
        """`name` is a Piper voice's, or the path of its ONNX file. The first use of a name downloads it."""
        require_piper()
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        from piper import PiperVoice

        path = _fetch(name, store)
        try:
            self._piper = PiperVoice.load(path)
        except Exception as error:  # the native loader raises all sorts
            raise ModelError(f"{path} is not a Piper voice with its .json beside it: check voice.name.") from error
        self.rate: int = self._piper.config.sample_rate

    def say(self, sentence: str) -> Iterator[Samples]:
        # Between double brackets Piper would take the user's words for phonemes.
        for chunk in self._piper.synthesize(sentence.replace("[", " ").replace("]", " ")):
            yield chunk.audio_float_array
        yield silence(int(self.rate * SECONDS_BETWEEN_SENTENCES))


def require_piper() -> None:
    if not find_spec("piper"):
        raise ModelError("Spoken replies need Piper: run `.venv/bin/pip install -e '.[voice]'` in TARS's folder.")


def sayable(markdown: str) -> list[str]:
    """The sentences of a reply, without its markup, its blocks of code and its web addresses."""
    blocks = [
        "".join("\n" if part.type.endswith("break") else part.content for part in block.children or ())
        for block in MarkdownIt("commonmark", {"html": False}).enable("table").parse(markdown)
    ]
    text = _ADDRESS.sub("a link", "\n".join(blocks))
    return [text[start:end] for start, end in sentences(text)]


def _fetch(name: str, store: ModelStore) -> Path:
    if name.endswith(".onnx"):
        return Path(name).expanduser()
    if not (parts := _NAME.fullmatch(name)):
        raise ConfigError(f'{name!r} is no Piper voice: give a name such as "en_GB-cori-high", or an .onnx file.')
    place = "{language}/{locale}/{speaker}/{quality}".format(**parts.groupdict())
    return store.fetch_files(VOICES, [f"{place}/{name}.onnx", f"{place}/{name}.onnx.json"]) / f"{name}.onnx"
