"""The table of writers."""

from collections.abc import Callable

import msgspec

from tars.errors import InputError
from tars.exporters.captions import srt, vtt
from tars.exporters.markdown import markdown
from tars.memory.records import Episode
from tars.memory.space import Space
from tars.tools.shapes import record_json


def _json(space: Space, episode: Episode) -> str:
    return msgspec.json.format(msgspec.json.encode(record_json(space, episode))).decode() + "\n"


WRITERS: dict[str, Callable[[Space, Episode], str]] = {"md": markdown, "json": _json, "vtt": vtt, "srt": srt}


def export_episode(space: Space, episode: Episode, format: str) -> str:
    if episode.merged_into:
        raise InputError(f"{episode.id} was merged into {episode.merged_into}: export that one.")
    if episode.status == "forgotten":
        raise InputError(f"Episode {episode.id} is forgotten: `tars restore` it to export it.")
    return WRITERS[format](space, episode)
