import importlib
import json
import re
import zipfile
from datetime import date
from pathlib import Path

import pytest

from tars.config import load_config
from tars.connect.clients import client_named
from tars.connect.settings import Settings
from tars.dates import parse_period, parse_time
from tars.errors import TarsError
from tars.extract.llm.template import template_of
from tars.importers.formats import read_file
from tars.importers.stores.reading import front_matter
from tars.recall.query import read_query

ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n}, ' * 9}]\n" for n in range(12))


def test_the_table_has_the_figures_of_the_code():
    rows = re.findall(r"^\|.*?\| (\d.*?) \|.*\| `(.*)\.(\w+)(?:\[(\w+)\])?` \|$", table := limits_page(), re.M)
    assert len(rows) == table.count("\n| ") - 1
    for stated, module, name, key in rows:
        constant = getattr(importlib.import_module(f"tars.{module}"), name)
        figure = int(stated.split()[0].replace(",", "")) * (2**20 if "MiB" in stated else 1)
        assert figure == (constant[key] if key else constant), name


def limits_page():
    return (Path(__file__).parents[2] / "docs/limits.md").read_text("utf-8")


def test_what_would_take_minutes_or_gigabytes_is_refused(home, tmp_path):
    def saved(text):
        home.config.write_text(text)
        return home.config

    word = tmp_path / "empty paragraphs.docx"
    with zipfile.ZipFile(word, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("word/document.xml", "<w:p/>" * 3_400_000)
    for attempt, reason in (
        (lambda: saved("#" * 1_000_001) and load_config(home), "over 1 MB"),
        (lambda: saved("a." * 100_000 + "a = 1") and load_config(home), "20 deep"),
        (lambda: saved("a = " + "[" * 100_000) and load_config(home), "20 deep"),
        (lambda: saved("a = " + "9" * 5000) and load_config(home), "not valid TOML"),
        (lambda: Settings(client_named("codex"), saved("a = " + "[" * 101 + "]" * 101)), "20 deep"),
        (lambda: Settings(client_named("continue"), saved(ALIASES)), "100,000 values"),
        (lambda: front_matter(f"---\n{ALIASES}---\n"), "8 aliases"),
        (lambda: front_matter(f"---\n{'- ' * 22}\n---\n"), "20 deep"),
        (lambda: read_file(saved("a\n" * 1_000_001), "Me"), "1,000,001 lines"),
        (lambda: read_file(saved(json.dumps({"text": "a" * 100_001})), "Me"), "100,001 characters"),
        (lambda: read_file(word, "Me"), "markup of 20.4 MB"),
        (lambda: parse_period("next 1 " * 100_000), "200 characters"),
        (lambda: parse_time("in 1 " * 100_000), "200 characters"),
    ):
        with pytest.raises(TarsError, match=reason):
            attempt()


def test_what_is_past_a_count_is_ignored(home, space):
    words = [f"hive{number}" for number in range(100)]
    assert (
        read_query(" ".join(words), [], date.today()).terms == read_query(" ".join(words[:64]), [], date.today()).terms
    )
    assert read_query("a" * 2000 + " bees", [], date.today()).text == "a" * 2000
    (home.root / "notes-template.md").write_text("".join(f"## {word}\n" for word in words))
    assert list(template_of(space).headings) == words[:16]
