import json
import re
from datetime import timedelta

import pytest

from tars.dates import now
from tars.dialects.base import Context
from tars.dialects.ombre import specs
from tars.memory.records import Memory, new_id

pytestmark = pytest.mark.usefixtures("no_models")

HANDOFF = {"mode": "handoff"}


def ids(text):
    return re.findall(r"\[bucket_id:([0-9a-f]{12})\]", text)


async def test_the_usual_round_is_seen_by_the_native_tools_and_the_other_way_round(mcp_client, cli):
    async with mcp_client("ombre") as ombre, mcp_client() as native:
        assert len((await ombre.list_tools()).tools) == 19
        held = {"content": "阿澄在[[景德镇]]做了一只杯子。", "tags": "陶艺, 旅行", "importance": 7, "valence": 0.8}
        assert await ombre.text("hold", **held, title="Kiln", date="25年6月15日", domain="life") == "新建→Kiln life"
        (cup,) = ids(await ombre.text("breath", query="杯子"))
        assert "Kiln: 阿澄在" in await native.text("recall", query="kiln")
        assert re.fullmatch(
            r"年轮→\w{12}#\w{12}", await ombre.text("hold", content="我很高兴", feel=True, source_bucket=cup)
        )
        comment = (await ombre.json("comment_bucket", bucket_id=cup, content="Try celadon."))["comment"]
        assert "Try celadon." in await native.text("read", id=comment["id"])
        bucket = await ombre.json("read_bucket", bucket_id=cup)
        fields = [bucket["metadata"][name] for name in ("name", "date", "tags", "importance", "valence", "type")]
        assert fields == ["Kiln", "2025-06-15", ["陶艺", "旅行"], 7, 0.8, "dynamic"]
        felt, _ = bucket["metadata"]["comments"]
        for id, outcome in (
            (felt["id"], "forbidden"),
            (comment["id"], "deleted"),
            (comment["id"], "comment not found"),
        ):
            assert outcome in (await ombre.json("delete_bucket_comment", bucket_id=cup, comment_id=id)).values()

        reply = await ombre.text("profile_fact", fact="Likes handmade things.", evidence_bucket_id=cup)
        fact = re.fullmatch(rf"profile_fact→(\w+) evidence→{cup}", reply)[1]
        assert "evidenced_by" in await native.text("graph", start=fact)
        assert ids(await ombre.text("breath", query="handmade")) == [fact, cup]
        assert ids(await ombre.text("breath", query="handmade", edge_min_confidence=0.95)) == [fact]
        for dry_run, edges in ((True, (0, 1)), (False, (1, 1)), (False, (0, 0))):
            done = await ombre.json("entity_edge_backfill", bucket_id=cup, dry_run=dry_run)
            assert (done["edges"], done["proposed_edges"]) == edges
        assert cup[:8] in await native.text("graph", start="景德镇")

        diary = "## Garden\nPlanted six rows of beans.\n\n## Bike\nThe chain snapped on the bridge."
        assert await ombre.text("grow", content=diary) == "2条|新2合0\n📝Garden\n📝Bike"
        assert (await ombre.text("grow", content=diary)).startswith("2条|新0合2")
        await ombre.text("hold", content="今天学会了做红烧肉。")
        assert "event: 今天学会了" in await native.text("recall", query="红烧肉")
        assert "Garden: Planted" in await native.text("recall", query="beans")

        await native.text("remember", text="The ferry leaves at noon.")
        await native.text("record", text="Odile brought quinces.", speaker="Priya")
        for word in ("ferry", "quinces"):
            found = ids(await ombre.text("breath", query=word))[0]
            assert word in (await ombre.json("read_bucket", bucket_id=found))["content"]

        changed = await ombre.text("trace", bucket_id=cup, name="Cup", resolved=1, pinned=True, domain="craft")
        assert changed.startswith(f"已修改记忆桶 {cup}: name=Cup, ")
        assert "(done): Cup: " in await native.text("read", id=cup)
        (listed,) = (each for each in (await ombre.json("list_buckets_light"))["buckets"] if each["id"] == cup)
        assert [listed[name] for name in ("type", "resolved", "importance", "domain")] == [
            "permanent",
            True,
            10,
            ["craft"],
        ]
        assert f"[Cup] bucket_id:{cup}" in await ombre.text("pulse")
        assert len(re.findall("^ID: ", await ombre.text("introspection", limit=2), re.MULTILINE)) == 2

        assert await ombre.text("trace", bucket_id=cup, delete=True) == f"已遗忘记忆桶: {cup}"
        assert await ombre.json("read_bucket", bucket_id=cup) == {"error": "not found", "id": cup}
        assert "杯子" not in await ombre.text("breath", query="杯子 handmade") + await ombre.text("pulse")
        cli("restore", cup)
        assert (await ombre.json("read_bucket", bucket_id=cup))["content"] == held["content"]


async def test_each_branch_of_breath(mcp_client, tars):
    async with mcp_client("ombre") as ombre:

        async def breath(**arguments):
            text = await ombre.text("breath", **arguments)
            return re.findall("gull|lamp|tide|quiet|vow|fair|moor|lichen", text)

        await ombre.text("hold", content="I am a lamp.\n\nI like the gull.", tags="self_anchor")
        assert re.fullmatch(r"🫧whisper→\w{12}", await ombre.text("hold", content="I hear the tide.", whisper=True))
        assert (await ombre.text("hold", content="A vow.", pinned=True)).startswith("📌钉选→")
        await ombre.text("hold", content="The fair.", date="6月15日", importance=9, domain="town")
        await ombre.text("hold", content="The lichen.", importance=3, date="2020-01-02")
        moor = re.match(r"新建→(\w+)", await ombre.text("hold", content="The moor.", importance=1, date="2020-01-01"))[
            1
        ]
        await ombre.text("trace", bucket_id=moor, anchor=1)
        tars.open("tars").space.memories.remember("A quiet day.", kind="impression")

        assert (await ombre.text("breath", is_session_start=True)).startswith("=== Handoff Context ===")
        assert set(await breath(**HANDOFF)) == {"lamp", "gull", "vow", "fair", "moor", "lichen"}
        assert await breath(domain="自我") == await breath(query="tag:self_anchor") == ["lamp", "gull"]
        assert await breath(domain="self_anchor", query="gulls") == ["gull"]
        assert await breath(domain="feel") == await breath(domain="whisper") == ["tide"]
        assert await breath(domain="daily_impression") == ["quiet"]
        assert await breath(date="2020.01.02") == await breath(query="2020年1月2日发生了什么") == ["lichen"]
        assert "fair" in await breath(query=f"What was on {now().year}-06-15?")
        assert await breath() == ["vow", "moor", "fair", "lichen"]
        assert await breath(include_core=False, max_results=2) == ["moor", "fair"]
        assert await breath(query="fair moor", domain="town") == ["fair"]
        assert (await ombre.text("breath", query="tide lamp quiet")).startswith("未找到相关记忆。")


async def test_bad_input_gets_an_ordinary_reply_and_a_merged_repeat_keeps_its_id(mcp_client, tars):
    space = tars.open("tars").space
    async with mcp_client("ombre") as ombre:
        for refused in (
            {"content": "### todo\nCall."},
            {"content": "### reflection\nPatience."},
            {"content": "So calm.", "feel": True},
            {"content": "# I am calm", "feel": True},
            {"content": "x" * 10_001},
            {"content": "Fine.", "date": "someday"},
        ):
            assert (await ombre.text("hold", **refused)).startswith("写入被拒绝：")
        assert space.memories.count() == 0
        first, second = (
            space.memories.put(Memory(id=new_id(), kind="fact", text=text, time=now(), date=now().date()))
            for text in ("Ines keeps bees.", "Ines has beehives.")
        )
        assert await ombre.text("trace", bucket_id=first.id[0], delete=True) == f"未找到记忆桶: {first.id[0]}"
        assert await ombre.text("profile_fact", fact="x", evidence_bucket_id="no") == "证据记忆桶不存在: no"
        assert "error" in await ombre.json("reminder_create", title="a", content="b", repeat_rule="hourly")
        assert (await ombre.json("darkroom_enter", note="a", lock_for="soon"))["status"] == "error"

        space.truth.strengthen(first.id, second)
        bucket = await ombre.json("read_bucket", bucket_id=second.id[:12])
        assert (bucket["content"], bucket["metadata"]["merged_into"]) == (second.text, first.id[:12])
        assert (await ombre.json("list_buckets_light", include_archive=True))["count"] == 1
        await ombre.text("trace", bucket_id=second.id[:12], content="Ines sells honey.")
        assert {each.text for each in space.memories.recent()} == {first.text, "Ines sells honey."}


async def test_reminders_come_up_as_their_rules_and_limits_allow(mcp_client, tars, monkeypatch):
    noon = now().replace(hour=12, minute=0) + timedelta(1)
    async with mcp_client("ombre") as ombre, mcp_client() as native:

        async def given(hours, **arguments):
            for module in ("tars.memory.reminders", "tars.dialects.ombre.reminders"):
                monkeypatch.setattr(f"{module}.now", lambda: noon + timedelta(hours=hours))
            return set(re.findall(r"\] (\w+): Do it", await ombre.text("breath", **HANDOFF, **arguments)))

        await given(0)
        rules = {
            "rounds": {"interval_rounds": 3, "daily_limit": 0, "max_injections": 2},
            "once": {"repeat_rule": "once"},
            "daily": {"repeat_rule": "daily", "end_at": str((noon + timedelta(1)).date())},
            "twice": {"repeat_rule": "morning_evening"},
            "cooled": {"repeat_rule": "none", "cooldown_minutes": 90, "daily_limit": 2},
            "later": {"repeat_rule": "once", "start_at": str((noon + timedelta(2)).date()), "session_id": "phone"},
        }
        made = {
            title: (await ombre.json("reminder_create", title=title, content="Do it", **rule))["reminder"]
            for title, rule in rules.items()
        }
        assert [(each["repeat_rule"], each["daily_limit"]) for each in made.values()][2:4] == [
            ("daily", 1),
            ("morning_evening", 2),
        ]
        assert "twice: Do it" in await native.text("read", id=made["twice"]["id"])
        assert "once" in specs.Breath(**HANDOFF).run(Context.open(tars, "tars", "", read_only=True)).text
        assert await given(0) == set(rules) - {"later"}
        assert await given(1) == set()
        assert await given(2) == {"cooled"}
        assert await given(9) == {"rounds", "twice"}
        assert await given(25) == {"daily", "twice", "cooled"}
        await ombre.json("reminder_update", reminder_id=made["cooled"]["id"], status="archived")
        await ombre.json("reminder_update", reminder_id=made["twice"]["id"], snooze_minutes=3000, title="ignored")
        assert await given(49) == set()
        assert await given(49, session_id="phone") == {"later"}
        for status, titles in (("done", {"rounds", "once", "later"}), ("archived", {"cooled"})):
            assert {each["title"] for each in (await ombre.json("reminder_list", status=status))["reminders"]} == titles
        assert await ombre.json("reminder_update", reminder_id="gone") == {"error": "not found", "id": "gone"}


async def test_the_darkroom_shows_no_note_that_is_locked_or_put_away(mcp_client, cli):
    async with mcp_client("ombre") as ombre, mcp_client() as native:
        first = await ombre.json("darkroom_enter", note="First thought.", mood="calm")
        room = first["room_id"]
        assert (await ombre.json("darkroom_enter", note="Second thought.", new_room=False))["revision"] == 2
        seen = await ombre.json("darkroom_view", room_id=room)
        assert [seen["content"], len(seen["entries"]), seen["entries"][0]["mood"]] == ["Second thought.", 2, "calm"]
        assert (await ombre.json("darkroom_view", entry_id=first["entry_id"]))["content"] == "First thought."
        for id in (room, first["entry_id"]):
            assert "Second thought." in await native.text("read", id=id)

        replies = [
            await ombre.json("darkroom_enter", note="SECRET guess"),
            retracted := await ombre.json("darkroom_enter", note="SECRET no", new_room=False, visibility="retracted"),
            locked := await ombre.json("darkroom_enter", note="SECRET bell", lock_for="3天"),
            await ombre.json("darkroom_enter", note="SECRET, with no lock of its own", new_room=False),
            latest := await ombre.json("darkroom_view"),
            gone := await ombre.json("darkroom_view", entry_id=retracted["room_id"]),
            rooms := await ombre.json("darkroom_rooms", visibility="all"),
            await ombre.text("breath", query="secret bell"),
            await native.text("read", id=locked["entry_id"], layer=2),
            (await native.call_tool("read", {"id": retracted["room_id"]})).content[0].text,
        ]
        assert "SECRET" not in json.dumps(replies)
        assert (latest["status"], latest["unlock_at"], gone["status"]) == ("locked", locked["locked_until"], "error")
        assert [each["visibility"] for each in rooms["rooms"]] == ["active", "retracted", "active"]

        assert (await ombre.json("darkroom_delete", room_id=room))["status"] == "error"
        deleted = await ombre.json("darkroom_delete", room_id=room, confirm="DELETE")
        assert (deleted["deleted_revisions"], deleted["remaining_rooms"]) == (2, 2)
        assert (await ombre.json("darkroom_delete", room_id=room, confirm="DELETE"))["status"] == "not_found"
        cli("restore", deleted["backup_id"])
        assert (await ombre.json("darkroom_view", entry_id=room))["status"] == "visible"
