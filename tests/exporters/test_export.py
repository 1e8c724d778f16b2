from datetime import date, datetime

import pytest
from msgspec.structs import replace

from tars.errors import InputError
from tars.exporters.markdown import notes_markdown
from tars.extract.proposals import new_memory
from tars.memory.episodes import NewTurn
from tars.memory.records import Span
from tests.helpers import meet

pytestmark = pytest.mark.usefixtures("no_models")

AWKWARD = [
    NewTurn("so we could", "Zoë <R&D>", start=1.5, end=2.25),
    NewTurn("use <b> &amp; a --> b\n\nor {\\an8} not", "Zoë <R&D>", start=2.25, end=4),
    NewTurn("Note: nobody said this", start=4, end=5),
    NewTurn("42", "Room: 1", start=3700, end=3701),
]
UNNAMED = [NewTurn("so we could", start=0, end=1), NewTurn("Plan: wait", start=1, end=2)]


def turns_of(episode, format):
    words = str.split if format == "srt" else str  # SRT has no way to keep a line break
    return [(turn["speaker"], words(turn["text"]), turn["start"], turn["end"]) for turn in episode["turns"]]


@pytest.mark.parametrize("turns", [AWKWARD, UNNAMED, [NewTurn("Hello.", start=0, end=1)]])
@pytest.mark.parametrize("format", ["json", "vtt", "srt"])
def test_an_export_imports_again_with_the_same_turns(cli, space, tmp_path, format, turns):
    id = space.episodes.start("meeting", title="Q&A on 2020-01-01", time=datetime(2026, 3, 10, 10)).id
    space.episodes.append(id, turns)
    cli("export", id[:6], "-o", path := tmp_path / f"out.{format}")
    (copy,) = cli("import", path, "-p", "coder", "--json")["episodes"]
    before, after = cli("show", id, "--json"), cli("show", copy, "-p", "coder", "--json")
    assert turns_of(after, format) == turns_of(before, format)
    assert format == "srt" or (after["title"], after["time"]) == (before["title"], before["time"])
    assert cli("import", path, "--json")["turns"] == 0


def test_the_notes_are_fit_to_send(cli, companion):
    episode = meet(companion, "Ana: Morning.", "Ben: I will send the quote to the client by Friday.", title="Q2 *plan*")
    (action,) = companion.space.memories.recent(kinds=["action"])
    companion.space.memories.put(replace(action, text="Send the quote.", owner="Ben", due=date(2026, 3, 13)))
    notes = cli("export", episode.id)
    assert notes.startswith("# Q2 \\*plan\\*\n\nTue 10 Mar 2026, 10:00 · Ana, Ben\n\n## ")
    assert notes.endswith("## Actions\n\n- [ ] **Ben:** Send the quote. (due Fri 13 Mar 2026)\n")
    companion.space.memories.put(replace(action, text="Ben sends it by 13 March.", owner="Ben", due=date(2026, 3, 13)))
    assert cli("export", episode.id).endswith("- [ ] **Ben** sends it by 13 March.\n")


@pytest.mark.parametrize("format", ["md", "json", "vtt", "srt"])
def test_nothing_forgotten_is_exported(cli, companion, format):
    episode = meet(companion, "Ana: Morning.", "Ben: I will send the telescope to the client by Friday.")
    assert "telescope" in cli("export", episode.id, "--format", format)
    cli("forget", companion.space.episodes.turns(episode.id)[1].id)
    assert "telescope" not in cli("export", episode.id, "--format", format)
    cli("forget", episode.id)
    with pytest.raises(InputError, match="is forgotten"):
        cli("export", episode.id, "--format", format)


def test_only_an_episode_can_be_exported_as_notes(cli):
    memory = cli("remember", "Ines keeps bees", "--json")
    for arguments in (["--format", "md"], [memory["id"]]):
        with pytest.raises(InputError, match="tars list --type episode"):
            cli("export", *arguments)


def note(space, turn, kind, text, **fields):
    episode = space.episodes.require(turn.episode)
    return space.memories.put(replace(new_memory(episode, turn, [Span(turn.id, 0, 3)], kind, text, "test"), **fields))


def meeting(space, day, *turns):
    episode = space.episodes.start("meeting", title="Launch", time=datetime(2026, 3, day, 10))
    return episode, space.episodes.append(episode.id, turns)


def test_the_notes_say_when_each_was_said_and_what_it_replaced(space):
    _, (said,) = meeting(space, 3, NewTurn("May it is.", "Ana", start=0))
    old = note(space, said, "decision", "We launch in May.")
    episode, (first, second, _) = meeting(
        space,
        10,
        NewTurn("June, then.", "Ana", start=65),
        NewTurn("No, July.", "Others", start=3700),
        NewTurn("Warn the printer", "Ana", start=3720, is_memo=True),
    )
    changed, final = (
        note(space, first, "decision", "We launch in June."),
        note(space, second, "decision", "We launch in July."),
    )
    for each in (old, changed):
        space.truth.supersede(each.id, final)
    assert notes_markdown(space, episode) == (
        "# Launch\n\nTue 10 Mar 2026, 10:00 · 62 minutes · Ana\n\n"
        "## Decisions\n\n- We launch in July. `1:01:40`\n"
        "  - Replaces the decision of Tue 3 Mar 2026: We launch in May.\n\n"
        "## Memos\n\n- Warn the printer `1:02:00`\n"
    )


def test_a_chinese_meeting_has_chinese_headings(space):
    episode, (said,) = meeting(space, 10, NewTurn("海报我来做", "小雷"))
    note(space, said, "action", "海报由小雷来做。", owner="小雷", due=date(2026, 3, 13))
    assert "## 待办事项\n\n- [ ] 海报由**小雷**来做。（2026年3月13日前）" in notes_markdown(space, episode)


def test_the_notes_of_a_chat_come_without_its_words(cli, space):
    episode = space.episodes.start("chat")
    space.episodes.append(episode.id, [NewTurn("Hello there", "User", "user")])
    assert "Hello there" in cli("export", episode.id)
    assert "Hello there" not in notes_markdown(space, episode)
