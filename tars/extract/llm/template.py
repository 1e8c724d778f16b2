"""The template that a model's write-up of a meeting follows. It is only ever text for the prompt."""

import re
from pathlib import Path
from typing import NamedTuple

from tars.extract.layers.contents import MEMOS, SECTIONS
from tars.files import read_text
from tars.home import PROJECT_FOLDER
from tars.memory.records import derived_id
from tars.memory.space import Space
from tars.text import clip, one_line, printable

FILE = "notes-template.md"
MOST_HEADINGS = 16
_HEADING = re.compile(r"^#{1,6}[ \t]+(\S.*)$", re.MULTILINE)
_LISTS = {title.casefold(): title for title in (*SECTIONS, MEMOS)}


class Template(NamedTuple):
    guidance: str  # what stands above the first heading
    headings: dict[str, str]  # with the instruction under each

    @property
    def written(self) -> dict[str, str]:
        """What the model writes. A list such as Actions is filled in from the notes, unless it has an instruction."""
        return {title: asked for title, asked in self.headings.items() if asked or title not in _LISTS.values()}

    @property
    def digest(self) -> str:
        return derived_id(self)


# For what is not a meeting.
PLAIN = Template("", {"Summary": "A short paragraph with the main points."} | dict.fromkeys(_LISTS.values(), ""))


def template_of(space: Space) -> Template:
    """The one in the space's home, or else the bundled one."""
    home = space.folder.parent.parent
    own = home / FILE
    # A project may have been cloned, and a link in it must not send some other file to the provider.
    is_usable = own.is_file() and not (home.name == PROJECT_FOLDER and own.is_symlink())
    text = printable(read_text(own)).strip() if is_usable else ""
    guidance, *rest = _HEADING.split(text or read_text(Path(__file__).with_name(FILE)))
    titles = [clip(one_line(title), 20) for title in rest[::2]][:MOST_HEADINGS]
    headings = {
        _LISTS.get(title.casefold(), title): one_line(asked) for title, asked in zip(titles, rest[1::2], strict=False)
    }
    return Template(one_line(guidance), headings or PLAIN.headings)
