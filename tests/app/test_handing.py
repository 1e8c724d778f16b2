import pytest

from tars.app.exports import whole_persona
from tars.app.handing import hand_over
from tars.errors import InputError
from tars.exporters.persona import export_persona
from tars.memory.episodes import NewTurn
from tests.helpers import note, purge, texts


def test_only_what_is_handed_over_crosses(open_tars, cli, no_models):
    tars = open_tars()
    scribe, coach = tars.open("scribe").space, tars.open("coach").space
    meeting = scribe.episodes.start("meeting", title="Party")
    said = [
        "The safe is 4711. The gift is a telescope. Lovely weather.",
        "My salary is secret.",
        "I'll order the cake.",
    ]
    turns = scribe.episodes.append(meeting.id, [NewTurn(text, "Mira") for text in said])
    safe, gift = note(scribe, turns[0], "The safe is 4711."), note(scribe, turns[0], "The gift is a telescope.")
    cake = note(scribe, turns[2], "I'll order the cake.")
    scribe.forgetting.forget(safe)
    scribe.forgetting.forget(turns[1])
    for id, to, reason in [
        (safe.id, "coach", "forgotten"),
        (meeting.id, "coach", "going on"),
        (gift.id, "scribe", "own"),
    ]:
        with pytest.raises(InputError, match=reason):
            hand_over(tars, "scribe", id, to)

    copy = cli("hand", gift.id[:8], "--to", "coach", "-p", "scribe", "--json")
    assert (copy["text"], copy["tags"]) == (gift.text, ["from-scribe"])
    assert texts(coach.episodes.turns_by_id(copy["evidence"])) == gift.text
    assert not any(word in export_persona(whole_persona(tars, "coach")) for word in ("weather", "Party", "cake"))
    assert not hand_over(tars, "scribe", gift.id, "coach").is_new
    assert hand_over(tars, "coach", copy["id"], "scribe").id == gift.id

    purge(coach, coach.memories.require(hand_over(tars, "scribe", cake.id, "coach").id))
    with pytest.raises(InputError, match="purged"):
        hand_over(tars, "scribe", cake.id, "coach")

    scribe.episodes.close(meeting.id)
    scribe.jobs.finish(scribe.jobs.next_due(["extract"]))
    handed = cli("hand", meeting.id, "--to", "coach", "-p", "scribe", "--json")
    assert [each["text"] for each in handed["turns"]] == ["… The gift is a telescope. Lovely weather.", said[2]]
    assert [each["id"] for each in handed["memories"]] == [copy["id"]]
    assert "Handed over by scribe" in cli("show", handed["id"], "-p", "coach")
    assert not any(word in export_persona(whole_persona(tars, "coach")) for word in ("4711", "salary"))
    coach.forgetting.forget(coach.memories.require(copy["id"]))
    assert coach.episodes.turns(handed["id"])[0].visible.strip("… ") == "Lovely weather."
