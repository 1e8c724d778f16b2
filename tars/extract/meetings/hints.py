"""Faint hints of a decision, which back one or add up to one: in long talk it is seldom said once and plainly."""

from collections.abc import Sequence
from typing import NamedTuple

from tars.extract.heads import cues
from tars.extract.meetings.write_up import Said
from tars.recall.terms import content_terms

HINT = 0.1  # the least odds of a decision at which a clause counts
REACH = 40  # turns, within which one shared word shows the same matter
MOST_HINTS = 3
HINT_SHARE = 0.5  # of its odds, which a hint adds to the decision that it backs
# A hint with these odds becomes a decision once it has this weight.
LEADS, BORNE_OUT = 0.2, 0.55


class Finding(NamedTuple):
    tellings: list[Said]  # the note is worded from these
    hints: list[Said]  # fainter talk on the same matter, the likeliest first

    @property
    def weight(self) -> float:
        own = max(said.stretch.confidence for said in self.tellings)
        return own + HINT_SHARE * sum(said.stretch.confidence for said in self.hints)


def terms_of(words: str) -> set[str]:
    """Single Chinese characters are too common to show that two things are alike."""
    return {term for term in content_terms(cues.unstammered(words)) if len(term) > 1 or term.isdigit()}


def with_hints(groups: Sequence[list[Said]], hints: Sequence[Said]) -> list[Finding]:
    """Each hint backs the likeliest decision on its matter. Hints that agree make a decision of their own."""
    sure = [Finding(group, []) for group in groups]
    decisions = sorted((each for each in sure if each.tellings[0].stretch.kind == "decision"), key=lambda e: -e.weight)
    matters = [(each, terms_of(" ".join(said.words for said in each.tellings))) for each in decisions]
    for hint in sorted(hints, key=lambda said: -said.stretch.confidence):
        terms = terms_of(hint.words)
        for finding, known in matters:
            if len(terms & known) >= (1 if abs(hint.at - finding.tellings[0].at) <= REACH else 2):
                if len(finding.hints) < MOST_HINTS:
                    finding.hints.append(hint)
                break
        else:
            if hint.stretch.confidence >= LEADS:
                matters.append((Finding([hint], []), terms))
    return sure + [each for each, _ in matters[len(decisions) :] if each.weight >= BORNE_OUT]
