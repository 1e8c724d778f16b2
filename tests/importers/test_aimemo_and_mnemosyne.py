import json
import sqlite3
from contextlib import closing

AIMEMO = """
CREATE TABLE entities (id INTEGER PRIMARY KEY, name, entity_type, tags, created_at, updated_at, deleted_at);
CREATE TABLE observations (id INTEGER PRIMARY KEY, entity_id, content, created_at);
CREATE TABLE relations (id INTEGER PRIMARY KEY, from_id, to_id, relation, created_at);
CREATE TABLE journal (id INTEGER PRIMARY KEY, content, tags, created_at);
INSERT INTO entities VALUES (7, 'kiln', 'system', '["studio"]', 1700000000123, 1700000500123, NULL);
"""
DEFAULT_CONTEXT = """
INSERT INTO entities VALUES (8, 'wheel', 'system', 'null', 1700000000123, 1700000000123, 1700000900000);
INSERT INTO entities VALUES (9, 'Noor', 'person', '[]', 1700000000123, 1700000000123, NULL);
INSERT INTO observations VALUES (1, 7, 'Fires to cone six', 1700000000123), (2, 8, 'Its pedal sticks', 1700000000123);
INSERT INTO observations VALUES (3, 7, NULL, 1700000000123);
INSERT INTO relations VALUES (1, 9, 7, 'owns', 1700000000123), (2, 9, 8, 'owns', 1700000000123);
INSERT INTO journal VALUES (4, 'Glazed forty mugs', '["progress"]', 1700000000123);
"""
MNEMOSYNE = """
CREATE TABLE memories (id, memory_id, content, memory_type, scope, importance, valid_until, metadata, created_at,
    updated_at);
CREATE TABLE triples (id INTEGER PRIMARY KEY, subject, predicate, object, confidence, valid_from, valid_until,
    superseded);
CREATE TABLE graph_edges (source_id, target_id, relationship, weight);
INSERT INTO memories VALUES
    ('mem_1_a', 'mem_1_a', 'Choir is on Monday', 'project', 'global', 0.7, '',
     '{"status": "invalidated", "replaced_by": "mem_2_b"}', '2024-01-05 09:00:00', '2024-02-01T09:00:00+00:00'),
    ('mem_2_b', 'mem_2_b', 'Choir is on Friday', 'project', 'session', 0.8, '', '{"部": 1}', '2024-02-01 09:00:00', ''),
    ('mem_3_c', 'mem_3_c', 'Choir parking is free', 'user', 'session', 0.5, '2024-03-01', '{}', '2024-02-02', ''),
    ('mem_4_d', 'mem_4_d', 'Choir log output', 'user', 'session', NULL, '', '{"status": "archived"}', '', '');
INSERT INTO triples VALUES (1, 'Noor', 'sings', 'alto', 1, '2020-01-01 12:00:00', '2023-01-01', 1),
    (2, 'Noor', 'sings', 'tenor', 0.9, '2023-01-01T12:00:00+00:00', '', 0);
INSERT INTO graph_edges VALUES ('mem_2_b', 'mem_1_a', 'replaces', 1), ('mem_2_b', 'mem_9_z', 'cites', 0.5);
"""


def database(path, script):
    path.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(script)
    return path


async def test_aimemo_answers_as_before_the_move(no_models, tmp_path, cli, mcp_client):
    folder = tmp_path / ".aimemo"
    database(folder / "memory.db", AIMEMO + DEFAULT_CONTEXT)
    database(folder / "memory-on-call.db", AIMEMO + "INSERT INTO observations VALUES (1, 7, 'Trips the fuse', 1e12);")
    exported = {"type": "entity", "name": "kiln", "entityType": "system", "observations": ["Fires to cone six"]}
    exported |= {"tags": ["studio"]}
    (folder / "z-export.json").write_text(json.dumps([exported, exported], indent=2)[:-20])
    (folder / "z-lines.jsonl").write_text(json.dumps(exported))
    (folder / "z-empty.json").write_text("null\n")
    summary = cli("import", folder, "--json")
    assert (summary["memories"], summary["turns"], len(summary["skipped"])) == (2, 1, 2)
    assert cli("import", folder, "--json")["memories"] == 0
    async with mcp_client("aimemo") as client:
        overview = await client.json("memory_context", since="2023-01-01")
        kiln, noor = overview["top_entities"]
        assert (kiln["id"], kiln["created_at"], kiln["updated_at"]) == (7, 1700000000123, 1700000500123)
        assert (kiln["observations"], kiln["tags"], noor["name"]) == (["Fires to cone six"], ["studio"], "Noor")
        assert overview["recent_journal"] == [
            {"id": 4, "content": "Glazed forty mugs", "tags": ["progress"], "created_at": 1700000000123}
        ]
        (on_call,) = (await client.json("memory_search", context="On Call"))["entities"]
        assert on_call["observations"] == ["Trips the fuse"]
    assert "kiln" in (graph := cli("graph", "Noor")) and "wheel" not in graph


async def test_mnemosyne_answers_by_its_old_ids(no_models, tmp_path, cli, mcp_client):
    summary = cli("import", database(tmp_path / "without-extension", MNEMOSYNE), "--json")
    assert summary["memories"] == 4
    assert [each["text"] for each in cli("list", "--json")] == ["Choir is on Friday"]
    async with mcp_client("mnemosyne") as client:
        (row,) = await client.json("mnemosyne_recall", query="choir")
        assert row.pop("_score") > 0
        assert row == {
            "id": "mem_2_b",
            "memory_id": "mem_2_b",
            "content": "Choir is on Friday",
            "memory_type": "project",
            "scope": "session",
            "importance": 0.8,
            "metadata": '{"部": 1}',
            "created_at": "2024-02-01T09:00:00+00:00",
        }
        old = await client.json("mnemosyne_get", memory_id="mem_1_a")
        assert json.loads(old["metadata"]) == {"status": "invalidated", "replaced_by": "mem_2_b"}
        assert (await client.json("mnemosyne_get", memory_id="mem_3_c"))["valid_until"] == "2024-03-01"
        for as_of, expected in (("", (2, "tenor")), ("2021-01-01", (1, "alto"))):
            triples = await client.json("mnemosyne_triple_query", subject="Noor", as_of=as_of)
            assert [(each["id"], each["object"]) for each in triples] == [expected]
        edges = await client.json("mnemosyne_graph_query", seed_memory_id="mem_2_b")
        assert [each["to"] for each in edges] == ["mem_1_a"]
