"""How a note is worded, given where it is. Marks are those of the training data."""

from datetime import date

import pytest

from tars.extract.language.fluency import fluent
from training.corpus import Meeting, unmark
from training.wording import written


def note(*lines):
    """The one note marked in a meeting on Tuesday 10 March 2026."""
    speakers, texts = zip(*(line.split(": ", 1) for line in lines), strict=True)
    turns = [unmark(text) for text in texts]
    labels = {mark.label.rstrip("+"): [""] for turn in turns for mark in turn.marks}
    ((memory, _, _),) = written(Meeting("", "", date(2026, 3, 10), list(speakers), turns, labels))
    return memory


@pytest.mark.parametrize(
    ("lines", "text", "owner", "due"),
    [
        (
            ["Ana: Where is the test report?", "Priya: [[A1|Sure, I'll send it.]]"],
            "Priya will send the test report.",
            "Priya",
            None,
        ),
        (["Ana: Can someone book the hall?", "Ben: [[A1|I'll do that.]]"], "Ben will book the hall.", "Ben", None),
        (
            ["Ana: [[A1|Could you send me your slides tomorrow morning?]]", "Ben: [[A1+|Will do.]]", "Cy: Good."],
            "Ben will send Ana their slides on the morning of Wednesday 11 March 2026.",
            "Ben",
            11,
        ),
        (
            [
                "Chair: [[A1|Um, and marketing, you're gonna be uh working on the the survey]]",
                "Industrial Designer: Yes.",
                "Marketing Expert: Okay.",
            ],
            "Marketing Expert will work on the survey.",
            "Marketing Expert",
            None,
        ),
        (["Ana: [[A1|The seating plan is mine.]]"], "Ana will handle the seating plan.", "Ana", None),
        (
            ["Speaker 2: [[A1|I'll ring the bank after this call]]"],
            "Speaker 2 will ring the bank after this call.",
            "Speaker 2",
            10,
        ),
        (
            ["Ana: [[A1|I'll pay the rent by the twentieth of this month.]]"],
            "Ana will pay the rent by Friday 20 March 2026.",
            "Ana",
            20,
        ),
        (["Ana: [[A1|The cake I'll make myself.]]"], "Ana will make the cake.", "Ana", None),
        (["小雷: [[A1|票交给我，周五买]]"], "票由小雷负责，2026年3月13日买。", "小雷", 13),
        (["Others: [[A1|I'll ring the bank.]]"], "Ring the bank.", None, None),
        (["小雷: [[A1|海报我来做 周五给你]]", "阿芳: 好"], "海报由小雷来做，2026年3月13日给阿芳。", "小雷", 13),
        (
            ["阿芳: [[A1|麻烦你明天把合同发给我]]", "小雷: [[A1+|没问题]]"],
            "小雷2026年3月11日把合同发给阿芳。",
            "小雷",
            11,
        ),
    ],
)
def test_an_action_says_who_will_do_what(lines, text, owner, due):
    action = note(*lines)
    assert (action.text, action.owner, action.due) == (text, owner, due and date(2026, 3, due))


@pytest.mark.parametrize(
    ("lines", "text"),
    [
        (["Ana: What if we move the launch to Leeds?", "Ben: [[D1|Agreed.]]"], "We will move the launch to Leeds."),
        (
            ["Ana: The boathouse or the town hall?", "Ben: [[D1|Let's go with the second one.]]"],
            "We will go with the town hall.",
        ),
        (
            ["Ana: [[D1|So um I think we should maybe, you know, use a a rubber case, 'cause it's it's cheaper]]"],
            "We will use a rubber case.",
        ),
        (["Ana: [[D1|What I'd rather do is repaint the fence.]]"], "We will repaint the fence."),
        (["Ana: [[D1|Two flat rooflights instead.]]"], "We will go with two flat rooflights instead."),
        (["Ana: [[D1|You're off the night shift.]]", "Ben: Thanks."], "Ben is off the night shift."),
        (["阿芳: 要不改坐高铁吧", "小雷: [[D1|行，就这么定了]]"], "改坐高铁。"),
        (["Ana: [[Q1|who's paying for the van though]]"], "Who's paying for the van?"),
    ],
)
def test_a_note_stands_alone(lines, text):
    assert note(*lines).text == text


def test_a_pronoun_is_left_rather_than_guessed():
    assert note("Ana: What a waste of doughnuts.", "Ben: [[A1|I'll draw it up.]]").text == "Ben will draw it up."


def test_borrowed_words_are_evidence():
    action = note("Ana: Where is the test report?", "Priya: [[A1|I'll send it.]]")
    assert [(span.turn, span.start, span.end) for span in action.evidence] == [("1", 0, 13), ("0", 13, 24)]


@pytest.mark.parametrize(
    "text",
    ["what kind of case do you know of", "take plan b to town", "go to the car cargo bay", "酒吧", "let her know"],
)
def test_what_only_looks_like_a_filler_stays(text):
    assert fluent(text) == text


def test_a_pronoun_that_cannot_be_spelled_out_comes_with_the_words_before_it():
    action = note("Ana: We'll cover Easter with agency nurses.", "Ben: [[A1|I'll call round and book them.]]")
    assert action.text == "Ben will call round and book them (after “We'll cover Easter with agency nurses”)."
