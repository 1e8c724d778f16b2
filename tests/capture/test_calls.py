"""Two channels, read from a spool as after a crash."""

import numpy as np
import pytest

from tars.audio.samples import RATE
from tars.capture.leftovers import finish_spools
from tars.capture.near_side import NearSide, is_echo
from tars.capture.scribe import Scribe
from tars.capture.spool import Spool
from tars.memory.episodes import NewTurn
from tars.report import Reporter
from tars.speech.dictation import Phrase
from tests.rooms import echo_of, placed


@pytest.fixture
def spooled(space):
    def make(mic, system):
        """A meeting in which the microphone starts as a room."""
        spool = Spool(space, space.episodes.start("meeting").id)
        spool.create({"mic": "Speaker", "system": "Others"}, "Ada")
        spool.append("mic", mic + np.random.default_rng(0).normal(0, 0.001, len(mic)))
        spool.append("system", system)
        spool.release()
        return spool

    return make


def test_the_far_side_over_loudspeakers_is_one_line_and_one_action(companion, space, spooled, equipment, speech):
    far = placed(6, (1, speech.report))
    spool = spooled(echo_of(far), far)
    finish_spools(space, equipment(), Reporter())
    companion.settle()
    [turn] = space.episodes.turns(spool.episode_id)
    [action] = [each for each in space.memories.of_episode(spool.episode_id) if each.kind == "action"]
    assert turn.speaker == "Others" and "test report" in action.text and action.owner != "Ada"


def test_the_user_is_heard_over_the_far_side_and_when_repeating_it(space, spooled, equipment, speech):
    after = 6 + len(speech.report) / RATE + 0.2
    far = placed(14, (0.5, speech.launch), (6, speech.report))
    spool = spooled(echo_of(far, delay=0.3) + placed(14, (1, speech.press), (after, speech.report)), far)
    finish_spools(space, equipment(), Reporter())
    over, again = (turn.text for turn in space.episodes.turns(spool.episode_id) if turn.speaker == "Ada")
    assert "release by Monday" in over and "launch" not in over and again.count("test report by Friday") == 1


def test_a_room_becomes_a_call_through_a_crash_and_a_memo(space, spooled, equipment, speech):
    spool = spooled(placed(14, (0.5, speech.press), (10, speech.press)), placed(14, (5, speech.report)))

    def crash_after(count):
        scribe = Scribe(space, spool, equipment(), lambda event: None)
        while space.episodes.length(spool.episode_id) < count:
            assert scribe.step(is_whole=True)
        return [turn.speaker for turn in space.episodes.turns(spool.episode_id)]

    assert crash_after(1) == ["Speaker"]
    assert crash_after(2) == ["Ada", "Others"]
    space.episodes.append(spool.episode_id, [NewTurn("Check this", "Ada", start=13.9, end=13.9, is_memo=True)])
    finish_spools(space, equipment(), Reporter())
    *_, memo, last = space.episodes.turns(spool.episode_id)
    assert memo.is_memo and last.speaker == "Ada" and "press release" in last.text


def heard_from(spool):
    near_side, blocks = NearSide(spool), []
    while len(block := near_side.read(sum(map(len, blocks)), is_whole=True)):
        blocks.append(block)
    return np.concatenate(blocks)


def test_with_headphones_the_microphone_is_untouched(spooled, speech):
    spool = spooled(placed(6, (1, speech.press)), placed(6, (0.5, speech.launch)))
    assert np.array_equal(heard_from(spool), spool.read("mic", 0, 6 * RATE))


def test_an_echo_is_followed_as_it_drifts_out_of_the_first_range(spooled, speech):
    far = placed(20, (0, speech.launch), (5, speech.press), (9, speech.report), (14, speech.launch))
    early, late = np.split(far, [13 * RATE])
    echo = np.concatenate([echo_of(early, delay=0.85), echo_of(late, delay=1.3)])
    assert heard_from(spooled(echo, far))[18 * RATE :].std() < 0.05 * echo[18 * RATE :].std()


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        (Phrase("I'll send a quote", 10.3, 12.4), True),
        (Phrase("我明天发报价", 20.2, 22.3), True),
        (Phrase("I'll send the quote.", 12.3, 14.3), False),
        (Phrase("Great, and the contract too", 10.5, 12), False),
        (Phrase("The quote", 11, 12), False),
    ],
)
def test_words_show_an_echo_only_if_they_came_at_the_same_time(phrase, expected):
    far = [Phrase("I'll send the quote.", 10, 12), Phrase("我明天发报价。", 20, 22)]
    assert is_echo(phrase, far, 3) == expected
