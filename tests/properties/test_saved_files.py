"""A file as people really save it gives what a clean one does."""

import json
import os

import pytest

from tars.app.attaching import read_attachment
from tars.files import read_text
from tars.importers.formats import read_file
from tars.importers.persona import is_export, read_export
from tars.importers.stores.finding import Stores
from tars.importers.vault.reading import is_page, read_pages
from tests.importers.test_formats import CLAUDE

ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


@pytest.mark.parametrize("text", ["一凡：我们周五上线。\n小李：好的。\n", "Иван: Начнём в среду.\nОльга: Хорошо.\n"])
def test_text_need_not_start_in_ascii(tmp_path, text):
    path = tmp_path / "talk.txt"
    for encoding in ENCODINGS:
        path.write_bytes(text.encode(encoding))
        assert read_text(path) == text
        assert read_attachment(path).text == text.strip()
        assert [turn.speaker for turn in read_file(path, "Me")[0].turns] in (["一凡", "小李"], ["Иван", "Ольга"])
    path.write_bytes(b"A: hello\n\0")
    assert read_text(path) == "A: hello\n\0"


def test_exports_are_known_again_after_an_editor_or_a_shell_has_saved_them(no_models, cli, tmp_path):
    cli("remember", "Zoë keeps bees")
    cli("export", "--format", "md", "-o", tmp_path / "vault")
    cli("export", "-o", whole := tmp_path / "whole.json")
    (page,) = (tmp_path / "vault/memories").rglob("*.md")
    clean, texts = (read_pages([page]), read_export(whole)), {path: path.read_text("utf-8") for path in (page, whole)}
    for encoding, ending in zip(ENCODINGS, (" \n", "\r\n", "\r", "\n", "\n"), strict=True):
        for path, text in texts.items():
            path.write_bytes(text.replace("\n", ending).encode(encoding))
        assert is_page(page)
        assert is_export(whole)
        assert (read_pages([page]), read_export(whole)) == clean


def test_half_an_emoji_in_an_id_does_no_harm(tmp_path):
    (path := tmp_path / "conversations.json").write_text(json.dumps([CLAUDE | {"uuid": "\ud83d"}]))
    assert read_file(path, "Me")[0].turns


def test_other_systems_stores_are_read_the_same_however_they_were_saved(tmp_path):
    entity = '{"type": "entity", "name": "Zoë", "entityType": "person", "observations": ["Rows daily"]}'
    files = {
        "reference/memory.jsonl": f"{entity}\n",
        "aimemo/export.json": f"[\n{entity}\n]\n",
        "openclaw/memory/2025-01-02.md": "# Day\n\n- Met Zoë\n- Rowed\n",
        "ombre/buckets/dynamic/life/a1b2c3d4e5f6.md": "---\nid: a1b2c3d4e5f6\ntype: dynamic\n---\n\nZoë dug a pond.\n",
        "cortex/tenants/b1/user/tars_user/preferences/pref_a.md": "# Tea\n\nZoë likes tea.\n",
    }

    def read(encoding, ending):
        for name, text in files.items():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.replace("\n", ending).encode(encoding))
            os.utime(path, (1e9, 1e9))
        return [(store.system, list(store.read())) for store in Stores([tmp_path]).found]

    clean = read("utf-8", "\n")
    assert ["Zoë" in str(entries) for _, entries in clean] == [True] * len(files)
    for encoding, ending in zip(ENCODINGS, ("\r\n", "\r\n", "\r", "\n", "\n"), strict=True):
        assert read(encoding, ending) == clean


def test_a_page_is_checked_as_any_foreign_record_is(no_models, cli, tmp_path):
    cli("remember", "Zoë keeps bees")
    cli("export", "--format", "md", "-o", tmp_path / "vault")
    (page,) = (tmp_path / "vault/memories").rglob("*.md")
    page.write_text(page.read_text("utf-8").replace('"digest"', f'"confirmations": {2**63}, "digest"'), "utf-8")
    assert "out of range" in read_pages([page])[1][page]
