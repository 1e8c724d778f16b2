import json
import sqlite3
from contextlib import closing

import pytest
import yaml

pytestmark = pytest.mark.usefixtures("no_models")

CREATED = "2025-04-02T21:00:00+08:00"
POND, FACT, GONE = "a1b2c3d4e5f6", "0f0f0f0f0f0a", "dddddddddddd"


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def lines(*rows):
    return "".join(f"{row if isinstance(row, str) else json.dumps(row)}\n" for row in rows)


@pytest.fixture
def store(tmp_path):
    root = tmp_path / "brain"

    def bucket(shelf, id, body, **fields):
        front = yaml.safe_dump({"id": id, "name": id, "created": CREATED, "type": shelf} | fields, allow_unicode=True)
        write(root / "buckets" / shelf / "life" / f"{id}.md", f"---\n{front}---\n\n{body}")

    comment = {
        "id": "c0c0c0c0c0c1",
        "author": "Wen",
        "content": "Frogs came.",
        "created": CREATED,
        "source": "dashboard",
    }
    pond = {"name": "池塘", "date": "4月1日", "tags": ["garden"], "domain": ["life"], "importance": 8, "valence": 0.9}
    bucket("dynamic", POND, "We dug a pond.", comments=[comment], pinned=True, **pond)
    bucket("permanent", FACT, "Wen loves water.", evidence=[{"bucket_id": POND}], date="last spring", importance="high")
    bucket("permanent", "withdrawn", "Wen hates gravel.", active=False)
    bucket("archive", "shelved", "The gravel was sold.")
    bucket("feel", "reflection_daily_2025-04-02", "I was muddy.", tags=["daily_impression"])
    bucket("dynamic", GONE, "HIDDEN, and left behind by a copy.")
    write(root / f"buckets/.tombstones/{GONE}.json", "{}")
    bomb = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(40))
    fronts = {"broken": "id: [\n---\n", "cut": "id: x\n", "bomb": f"{bomb}---\n", "deep": f"id: {'[' * 50_000}\n---\n"}
    for name, front in fronts.items():
        write(root / f"buckets/dynamic/{name}.md", f"---\n{front}HIDDEN")

    edges = lines({"source": FACT, "target": POND, "relation_type": "supports"}, {"source": FACT, "target": GONE}, "{")
    write(root / "state/memory_edges.jsonl", edges)
    notes = lines(
        {"id": "dr_1", "room_id": "room_open", "note": "Lilies?", "locked_until": "2025-04-03T00:00:00+08:00"},
        {"id": "dr_2", "room_id": "room_locked", "note": "HIDDEN gift"},
        {"id": "dr_3", "room_id": "room_locked", "note": "HIDDEN too", "locked_until": "2099-01-01T00:00:00+08:00"},
        {"id": "dr_4", "room_id": "room_retracted", "note": "HIDDEN guess"},
        {"id": "dr_5", "room_id": "room_retracted", "note": "HIDDEN no", "visibility": "retracted"},
        {"id": "dr_6", "room_id": "room_open", "note": "Irises.", "continuation_anchor": {"note": "HIDDEN gift"}},
        {"id": "dr_7", "room_id": "room_torn", "note": "HIDDEN perhaps"},
        '{"id": "dr_8", "room_id": "room_torn", "visib',
    )
    write(root / "state/darkroom/entries.jsonl", notes)
    write(root / "state/darkroom/backups/old.jsonl", lines({"id": "dr_0", "note": "HIDDEN", "text": "HIDDEN"}))
    with closing(sqlite3.connect(root / "state/reminders.sqlite")) as database, database:
        database.execute("CREATE TABLE reminders (id, title, content, status, repeat_rule, interval_rounds, end_at)")
        database.execute(
            "INSERT INTO reminders VALUES ('1234567890abcdef', 'Fish', 'Feed', 'active', 'daily', 6, NULL)"
        )
        database.execute("INSERT INTO reminders VALUES ('old', 'Pump', 'Buy one', 'archived', 'once', 6, '2025-05-01')")
    return root


async def test_a_store_is_found_by_its_old_ids_and_nothing_hidden_comes_back(store, cli, mcp_client):
    summary = cli("import", store, "--json")
    assert (summary["memories"], summary["episodes"]) == (5, [])
    for named in (
        GONE,
        "broken.md",
        "cut.md",
        "bomb.md",
        "deep.md",
        "field date",
        "field importance",
        "dr_7",
        "backups",
    ):
        assert named in json.dumps(summary["stores"][0]["left_out"])
    again = cli("import", store / "buckets", "--json")["stores"][0]
    assert (again["added"], again["updated"]) == (0, 0)
    assert {each["text"] for each in cli("list", "--json")} == {"We dug a pond.", "Wen loves water."}

    async with mcp_client("ombre") as ombre, mcp_client() as native:
        pond = (await ombre.json("read_bucket", bucket_id=POND))["metadata"]
        fields = [pond[name] for name in ("id", "name", "created", "date", "tags", "importance", "valence", "pinned")]
        assert fields == [POND, "池塘", CREATED, "2025-04-01", ["garden"], 8, 0.9, True]
        assert [(each["id"], each["author"]) for each in pond["comments"]] == [("c0c0c0c0c0c1", "Wen")]
        assert (await ombre.json("read_bucket", bucket_id=FACT))["metadata"]["evidence"] == [{"bucket_id": POND}]
        assert (await ombre.json("read_bucket", bucket_id="withdrawn"))["metadata"]["deprecated"]
        assert "supports" in await native.text("graph", start=POND)
        assert "[bucket_id:reflection_daily_2025-04-02]" in await ombre.text("breath", domain="daily_impression")
        assert "muddy" in await native.text("read", id="reflection_daily_2025-04-02")
        assert (await ombre.text("breath", query="gravel")).startswith("未找到相关记忆。")

        assert "[reminder_id:1234567890abcdef] Fish: Feed" in await ombre.text("breath", mode="handoff")
        (pump,) = (await ombre.json("reminder_list", status="archived"))["reminders"]
        assert (await ombre.json("reminder_update", reminder_id="old", title="Filter"))["reminder"]["id"] == pump["id"]

        views = [await ombre.json("darkroom_view", entry_id=f"dr_{number}") for number in range(1, 8)]
        assert [each["status"] for each in views] == [
            "visible",
            "locked",
            "locked",
            "error",
            "error",
            "visible",
            "error",
        ]
        assert [each["content"] for each in views[0]["entries"]] == ["Lilies?", "Irises."]
        assert "HIDDEN" not in json.dumps([views, await native.text("recall", query="hidden"), cli("notes", "--json")])
