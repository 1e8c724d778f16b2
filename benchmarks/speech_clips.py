"""The clips that the speech benchmarks share: a folder with a `manifest.jsonl` of their files, words and speakers."""

import json
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tars.audio.recording import Recording
from tars.audio.samples import Samples


class Clip(NamedTuple):
    group: str  # its folder
    speaker: str
    language: str
    text: str
    samples: Samples


def read_clips(folder: Path) -> list[Clip]:
    entries = map(json.loads, (folder / "manifest.jsonl").read_text(encoding="utf-8").splitlines())
    return [
        Clip(
            entry["file"].partition("/")[0],
            entry.get("speaker", ""),
            entry.get("language", ""),
            entry["text"],
            np.concatenate(list(Recording(folder / entry["file"]).blocks())),
        )
        for entry in entries
    ]
