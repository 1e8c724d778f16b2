"""Measures decisions and closings on held-out examples: `python -m training.across_evaluate [--ami FOLDER]`."""

import argparse
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from tars.config import UserConfig
from tars.extract.actions.claims import claims_in
from tars.extract.actions.closings import action_meant
from tars.extract.decisions.decision import Decision
from tars.extract.decisions.reversals import common_topics, decision_verdict
from tars.extract.language.fluency import tidy
from tars.extract.reading import read
from tars.memory.records import Memory, Turn
from tars.models.encoder import Encoder
from training.across import DATA, DAY, all_pairs, spoken_decision
from training.corpus import json_lines
from training.encoder import load_encoder

USER = UserConfig(name="", aliases=())


def decisions(encoder: Encoder | None) -> None:
    groups: dict[str, Counter[str]] = defaultdict(Counter)
    for pair in all_pairs(encoder):
        if pair.split == "test":
            groups[pair.group][decision_verdict(pair.older, pair.newer, is_previous=pair.is_previous)[0]] += 1
    for group, verdicts in sorted(groups.items()):
        print(f"  {group:24} {verdicts.total():4}  {dict(verdicts.most_common())}")
    reversals = sum((verdicts for group, verdicts in groups.items() if group.startswith("reverse")), Counter[str]())
    replaced = sum(verdicts["change"] for verdicts in groups.values())
    print(
        f"  precision {reversals['change'] / replaced:.2f}, recall {reversals['change'] / reversals.total():.2f},"
        f" or {1 - reversals['add'] / reversals.total():.2f} with the review list"
    )


def ami(folder: Path, encoder: Encoder) -> None:
    """A series' labelled decisions, each against all before it. A few are real reversals, so this errs high."""
    for wording in ("text", "spoken"):
        series: dict[str, list[Decision]] = defaultdict(list)
        for path in sorted(folder.glob("*.labels.jsonl")):
            series[path.name[:6]] += _labelled(path, wording, encoder)
        hit: dict[tuple[str, str], set[int]] = defaultdict(set)
        for found in series.values():
            for later, newer in enumerate(found):
                common = common_topics([each.note.text for each in found[:later]])
                for earlier, older in enumerate(found[:later]):
                    if (older.episode, older.position) != (newer.episode, newer.position):
                        verdict, _ = decision_verdict(older, newer, is_previous=earlier == later - 1, common=common)
                        hit[verdict, "same" if older.episode == newer.episode else "later"].add(id(older))
        total = sum(map(len, series.values()))
        shares = {key: f"{len(ids) / total:.1%}" for key, ids in sorted(hit.items()) if key[0] != "add"}
        print(f"  {total} decisions as {wording}, by verdict and meeting: {shares}")


def _labelled(path: Path, wording: str, encoder: Encoder) -> list[Decision]:
    turns = json_lines(path.with_name(path.name.replace("labels", "turns")))
    texts, places = [turn["text"] for turn in turns], {turn["ref"]: at for at, turn in enumerate(turns)}
    labels = [each for each in json_lines(path) if each["kind"] == "decision" and each["evidence"]]
    found = sorted((places[label["evidence"][0]], label["text"]) for label in labels)
    notes = read([text if wording == "text" else tidy(texts[at][:200]) for at, text in found], encoder)
    return [spoken_decision(note, texts, at, 0, 200, path.name) for note, (at, _) in zip(notes, found, strict=True)]


def closing_cases(pattern: str) -> Iterator[tuple[bool, bool, str]]:
    """For each line: whether its action should be proposed, whether it or another was, and the line."""
    rows = [line.split(" || ") for path in sorted(DATA.glob(pattern)) for line in path.read_text("utf-8").splitlines()]
    for label, noted, talk in rows:
        owner, _, text = noted.partition(": ")
        action = Memory(id="action", kind="action", text=text, owner=owner, time=DAY, date=DAY.date())
        *earlier, (speaker, _, words) = (line.partition(": ") for line in talk.split(" / "))
        before = [said for _, _, said in earlier]
        turn = Turn(id="turn", episode="", position=0, text=words, speaker=speaker, time=DAY.replace(day=24))
        claims = claims_in(words, "".join(before[-1:]))
        yield label == "yes", any(action_meant(each, turn, before, [action], USER) for each in claims), f"{text} {talk}"


def closings(pattern: str) -> None:
    counts = Counter((wanted, proposed) for wanted, proposed, _ in closing_cases(pattern))
    right, wrong, missed = counts[True, True], counts[False, True], counts[True, False]
    print(f"  {pattern}: {counts.total()} cases; {right} of {right + missed} found, and {wrong} wrong proposals")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ami", type=Path, help="a folder of AMI meetings with their labels")
    folder, encoder = parser.parse_args().ami, load_encoder()
    for title, used in (("Decisions", encoder), ("Decisions, with no encoder", None)):
        print(title)
        decisions(used)
    print("Closings")
    closings("*-closings-test.txt")
    if folder:
        print("AMI")
        ami(folder, encoder)
