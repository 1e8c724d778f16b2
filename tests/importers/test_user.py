from tars.config import UserConfig
from tars.importers.drafts import store_draft
from tars.importers.formats import read_file

SPEAKERS = ("Sam Okafor", "sam o", "OKAFOR, Sam", "Sam Okafor (he/him)", "Sam Ortiz")


def test_the_user_is_found_by_name_and_alias_and_a_repeat_still_adds_nothing(space, tmp_path):
    path = tmp_path / "call.jsonl"
    path.write_text("\n".join(f'{{"speaker": "{who}", "text": "Line {n}."}}' for n, who in enumerate(SPEAKERS)))
    (draft,) = read_file(path, "Sam")
    episode, _ = store_draft(space, draft, dry_run=False, user=UserConfig("Sam", ("Sam Okafor", "Sam O.")))
    assert space.episodes.participants(episode) == ["Sam", "Sam Ortiz"]
    assert store_draft(space, draft, dry_run=False, user=UserConfig("", ())) == (episode, 0)
