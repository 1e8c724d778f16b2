"""Whatever a parser is given, it answers or refuses in a sentence: nothing but a TarsError comes out."""

import json
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import date

import pyjson5
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tars.app.exports import import_persona
from tars.app.importing import import_paths
from tars.connect.clients import clients
from tars.connect.settings import Settings
from tars.connect.syntaxes import JSON5
from tars.dates import find_dates, parse_period, parse_time
from tars.errors import TarsError
from tests.importers.test_aimemo_and_mnemosyne import AIMEMO, DEFAULT_CONTEXT, MNEMOSYNE, database
from tests.importers.test_formats import CHATGPT, CLAUDE, TRANSCRIPTS
from tests.importers.test_ombre import store as ombre  # noqa: F401 (a fixture)
from tests.importers.test_stores import graph, write
from tests.properties.damage import damaged
from tests.properties.effort import examples

pytestmark = pytest.mark.usefixtures("no_models")

DATE_WORDS = """0 1 2 12 13 24 29 31 60 99 366 1899 2026 2999 9999 0000 99999999999 ² ٣ 1st 31st Q4 - / . : T Z +23:59
    in ago last next this the of at on by from to since between and a half end early mid am pm noon midnight today
    tomorrow yesterday after before day days week weeks weekend month months year years minutes hours Feb May Friday
    summer 2026-02-30 9999-12-31 0001-01-01 2026-W53 23:59 25:61
    年 月 日 号 周 天 个 前 后 上 下 明天 去年 十 二十 两 零 半 点 分 底 五"""
PHRASES = st.lists(st.tuples(st.sampled_from(DATE_WORDS.split()), st.sampled_from(["", " ", " "])), max_size=6)
CELLS = st.sampled_from([None, "", "x", "null", "[1]", "{}", "[" * 3000, "9999-12-31", b"\xff", -1, 2**63 - 1, 1e308])
SETTINGS = {
    "JSON": '{\n  // mine\n  "a": [1, {"b": "}"}], /* c */\n  "mcpServers": {"tars": {"args": ["x"]}, "x": {}},\n}\n',
    "TOML": 'a = [1, {b = "]"}] # mine\n[mcp_servers.tars]\nargs = ["x"]\n[mcp_servers.other]\nport = 1\n',
    "YAML": "name: &a mine # mine\nmcpServers:\n  - name: tars\n    args: [x, 1]\n  - name: other\n    note: *a\n",
}


@examples(150)
@given(PHRASES, st.dates(date(1900, 1, 1), date(2999, 12, 31)), st.sampled_from(["past", "future", "nearest"]))
def test_dates(words, today, lean):
    text = "".join(word + gap for word, gap in words)
    for mention in find_dates(text, today, lean):
        assert 0 <= mention.start < mention.end <= len(text)
        assert mention.period.first <= mention.period.last
    with suppress(TarsError):
        assert (period := parse_period(text, lean)).first <= period.last
    with suppress(TarsError):
        assert parse_time(text).tzinfo


def test_files_stores_and_exports(open_tars, cli, tmp_path, ombre):  # noqa: F811
    said = {"speaker": "Ana", "text": "I will call Ben by Friday.", "start": 1, "end": 2, "time": "2026-03-02T10:00:00"}
    cortex = "cortex/tenants/b1/"
    files = {f"{number}.txt": text for number, text in enumerate(TRANSCRIPTS)} | {
        "said.jsonl": said,
        "chatgpt.json": [CHATGPT],
        "claude.json": [CLAUDE],
        "note.md": "---\ntitle: Boat\ndate: 2026-03-02\n---\n# Boat\n\nThe mast is new.\n",
        "reference/memory.jsonl": graph("Keeps geese"),
        ".openclaw/workspace/memory/2025-03-04.md": "## Boat\nThe mast is new.\n- Buy rope",
        cortex + "user/u/.memory_index.json": {"memories": {"a": {"file": "preferences/a.md", "confidence": 0.5}}},
        cortex + "user/u/preferences/a.md": "# Tea\n\nLikes tea.\n\n**Added**: 2025-01-05 10:00:00 UTC",
        cortex
        + "session/s/timeline/2026-04/11/09_14_02_ab.md": "# User\n\n**Timestamp**: 2026-04-11 09:14:02 UTC\n\nHi",
    }
    root = tmp_path / "files"
    write(root, files)
    shutil.move(ombre, root)
    for name in ("bomb", "deep", "broken", "cut"):
        (root / f"brain/buckets/dynamic/{name}.md").unlink()
    database(root / ".aimemo/memory.db", AIMEMO + DEFAULT_CONTEXT)
    database(root / "mnemosyne/mnemosyne.db", MNEMOSYNE)
    (episode,) = cli("import", root / "said.jsonl", "--json")["episodes"]
    cli("remind", "Feed the geese", "--due", "tomorrow")
    cli("export", episode, "-o", root / "episode.json")
    cli("export", "--format", "md", "-o", root / "vault")
    cli("export", "-o", root / "whole.json")
    paths = sorted((path for path in root.rglob("*") if path.is_file()), key=lambda path: (path.parent, path.name))
    tars = open_tars()

    @examples(60)
    @given(st.data())
    def check(data):
        path = data.draw(st.sampled_from(paths))
        sound = path.read_bytes()
        try:
            if sound.startswith(b"SQLite"):
                damage_a_column(path, data)
            else:
                path.write_text(data.draw(damaged(sound.decode())), encoding="utf-8")
            top = root / path.relative_to(root).parts[0]
            if path.name == "whole.json":
                with suppress(TarsError):
                    import_persona(tars, path, "copy", dry_run=True)
            else:
                summary = import_paths(tars, data.draw(st.sampled_from(["tars", "coder"])), [top], dry_run=True)
                assert all(each.reason for each in summary.skipped)
        finally:
            path.write_bytes(sound)

    check()


def damage_a_column(path, data):
    with closing(sqlite3.connect(path)) as connection, connection:
        sql = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c WHERE NOT c.pk"
        table, column = data.draw(st.sampled_from(connection.execute(sql).fetchall()))
        connection.execute(f"UPDATE {table} SET {column} = ?", [data.draw(CELLS)])


def test_a_clients_settings_gain_the_server_or_stay_as_they_were(tmp_path):
    known = [each for each in clients().values() if each.servers in [("mcpServers",), ("mcp_servers",)]]

    @examples(80)
    @given(st.sampled_from(list({each.syntax: each for each in known}.values())), st.data())
    def check(client, data):
        path, before = tmp_path / "settings", data.draw(damaged(SETTINGS[client.syntax.name])).encode()
        path.write_bytes(before)
        try:
            Settings(client, path).put("tars", {"command": "tars"}).unlink()
        except TarsError:
            assert path.read_bytes() == before
        else:
            assert Settings(client, path).servers["tars"]["command"] == "tars"

    check()


KEYS = st.text("ab/*\"'\\{},: \n", max_size=3)
VALUES = st.recursive(
    st.none() | st.integers() | KEYS, lambda each: st.lists(each) | st.dictionaries(KEYS, each), max_leaves=5
)
OBJECTS = st.dictionaries(KEYS, VALUES, max_size=3)


@examples(40)
@given(OBJECTS, OBJECTS, st.sampled_from(["", "\ufeff", " // kept\u2028", " /* kept, } */ ", ' // kept " {\n']))
def test_splicing_changes_the_values_and_keeps_the_comments(old, changes, comment):
    text = json.dumps(old, separators=(f"{comment},", ":"))[:-1] + comment + "}"
    written = JSON5.rewrite(text, old | changes)
    assert pyjson5.decode(written) == old | changes
    assert comment.strip() in written
