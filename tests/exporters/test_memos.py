import pytest

from tars.memory.episodes import NewTurn

pytestmark = pytest.mark.usefixtures("no_models")


def test_memos_are_no_captions_and_come_back_from_json(cli, open_tars, space, tmp_path):
    id = space.episodes.start("meeting").id
    said = NewTurn("The boathouse is free.", "Ana", start=0, end=2, edited=True)
    space.episodes.append(id, [said, NewTurn("Ask about parking.", "User", start=1, is_memo=True)])
    space.episodes.set_heading(id, "Boathouse", ["venue"])
    assert not any("parking" in cli("export", id, "--format", format) for format in ("vtt", "srt"))
    assert cli("export", id, "--json")["topics"] == ["venue"]

    cli("export", id, "-o", tmp_path / "out.json")
    cli("import", tmp_path / "out.json", "-p", "coder")
    episodes = open_tars().open("coder").space.episodes
    assert [(turn.is_memo, turn.edited) for turn in episodes.turns(id)] == [(False, True), (True, False)]
    assert not episodes.require(id).is_titled
