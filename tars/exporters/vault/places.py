"""Where each record's page is, and links to it."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable

from tars.exporters.markdown import literal
from tars.importers.vault.layout import Subject
from tars.memory.entities import Entity
from tars.memory.records import Episode, Memory, Turn
from tars.text import clip, one_line

INDEX_FILE = "index.md"
EPISODE_FOLDERS = {"meeting": "meetings", "chat": "chats", "journal": "journal", "document": "documents"}
FOLDERS = ("memories", "entities", "reminders", *EPISODE_FOLDERS.values())

SLUG_BYTES = 48  # Windows allows a whole path 260 characters
LABEL_TOKENS = 30


class Places:
    def __init__(self, subjects: Iterable[Subject]) -> None:
        self.paths: dict[str, str] = {}
        taken = set()
        for subject in sorted(subjects, key=lambda each: each.id):
            stem = _stem(subject)
            path = f"{stem}-{subject.id[:8]}.md"
            self.paths[subject.id] = f"{stem}-{subject.id}.md" if path in taken else path
            taken.add(path)

    def link(self, page: str, target: Subject | Turn, label: str = "") -> str:
        """Plain Markdown with a relative path, which Obsidian and a code host both follow."""
        path, block = (target.episode, f"#^{target.id}") if isinstance(target, Turn) else (target.id, "")
        relative = posixpath.relpath(f"/{self.paths[path]}", posixpath.dirname(f"/{page}"))
        return f"[{literal(label or clip(one_line(_name(target)), LABEL_TOKENS))}]({relative}{block})"


def folder_of(subject: Subject) -> str:
    match subject:
        case Memory():
            return f"memories/{subject.kind}s"
        case Episode():
            return EPISODE_FOLDERS[subject.kind]
        case Entity():
            return "entities"
    return "reminders"


def _name(record: Subject | Turn) -> str:
    match record:
        case Memory():
            return record.title or record.text
        case Episode():
            return record.title
        case Entity():
            return record.name
    return record.text


def _stem(subject: Subject) -> str:
    """Only lower-case letters, digits and hyphens, which every file system and every link takes."""
    day = f"{subject.time.date()} " if isinstance(subject, Episode) else ""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", day + _name(subject)[:200]).lower())
    slug = "-".join(words)
    if len(slug.encode()) > SLUG_BYTES:
        slug = slug.encode()[:SLUG_BYTES].decode(errors="ignore").rsplit("-", 1)[0]
    return f"{folder_of(subject)}/{slug or 'untitled'}"
