import numpy as np
import pytest

from tars.audio.samples import RATE, silence
from tars.memory.episodes import NewTurn
from tars.speech.speakers import Speakers
from tars.speech.voiceprint_features import filterbanks
from tars.speech.voiceprint_groups import Sound, cluster
from tests.voice_model import demo_lines, utterances_in, write_voice_model

NUMBERED = {"Sarah": "Speaker 1", "Peter": "Speaker 2", "Grace": "Speaker 3"}


class Meeting:
    def __init__(self, tars, persona="tars"):
        self.space = tars.open(persona).space
        self.id = self.space.episodes.start("meeting").id
        self.model = tars.voice_model
        self.speakers = Speakers(self.space, self.id, self.model, patience=None)

    def hear(self, lines):
        for _, utterance in lines:
            self.store(self.speakers.split(utterance._replace(pauses=())))  # the tiny model needs whole lines
        return self.labels()

    def store(self, parts):
        self.space.episodes.append(self.id, [NewTurn("Words", p.speaker, start=p.start, end=p.end) for p in parts])

    def finish(self):
        self.speakers.finish()
        return self.labels()

    def labels(self):
        return [turn.speaker for turn in self.space.episodes.turns(self.id)]


def expected(lines, **names):
    return [(NUMBERED | names)[who] for who, _ in lines]


def using(path):
    return f"[speech]\nspeaker_model = '{path}'"


@pytest.fixture
def tars(open_tars, tmp_path):
    return open_tars(using(write_voice_model(tmp_path / "voices.onnx")))


def test_voices_are_told_apart_across_a_crash_and_one_print_of_each_is_kept(tars):
    lines, meeting = demo_lines(), Meeting(tars)
    meeting.hear(lines[:4])
    meeting.speakers.split(lines[4][1])  # its turn is never stored
    meeting.speakers = Speakers(meeting.space, meeting.id, meeting.model)
    assert meeting.hear(lines[4:]) == meeting.finish() == meeting.finish() == expected(lines)
    assert [each.label for each in meeting.space.voices.prints(meeting.id)] == list(NUMBERED.values())


def test_an_utterance_is_cut_where_the_voice_changes_and_no_sound_is_lost(tars):
    first, second = (utterance.samples for _, utterance in demo_lines()[1:3])
    first = first[: -RATE // 6]
    (utterance,) = utterances_in(np.concatenate([first, second[RATE // 6 :], silence(RATE)]))
    one, other = Meeting(tars).speakers.split(utterance)
    assert (one.speaker, other.speaker) == ("Speaker 1", "Speaker 2")
    assert one.end == other.start == pytest.approx(len(first) / RATE, abs=0.2)
    assert np.array_equal(np.concatenate([one.samples, other.samples]), utterance.samples)


def test_a_few_words_start_no_voice_and_are_corrected_at_the_end(tars):
    lines, meeting = demo_lines(), Meeting(tars)
    peter = lines[1][1]
    brief = peter._replace(end=peter.start + 0.9, samples=peter.samples[RATE // 2 :][: int(0.9 * RATE)])
    assert meeting.hear([lines[0], ("Peter", brief), lines[4], lines[10]])[:2] == ["Speaker 1", "Speaker 1"]
    assert meeting.finish() == ["Speaker 1", "Speaker 2", "Speaker 2", "Speaker 2"]


def test_a_name_given_while_listening_holds_and_that_persona_knows_it_next_time(tars, open_tars, tmp_path):
    lines, first = demo_lines(), Meeting(tars)
    first.hear(lines[:4])
    being_transcribed = first.speakers.split(lines[4][1])
    assert first.space.voices.name(first.id, "speaker 2", "Peter").is_known
    first.store(being_transcribed)
    assert first.hear(lines[5:11])[-1] == "Peter"
    assert first.finish() == expected(lines[:11], Peter="Peter", Grace="Speaker 2")

    second = Meeting(tars)
    assert second.hear(lines[11:]) == second.finish() == ["Speaker 1", "Peter", "Speaker 1"]
    assert "Peter" not in Meeting(tars, "coach").hear(lines[11:])
    other_model = open_tars(using(write_voice_model(tmp_path / "other.onnx", version=2)))
    assert "Peter" not in Meeting(other_model).hear(lines[11:])


def test_a_forgotten_voice_is_not_known_and_leaves_no_trace_on_disk(tars):
    meeting = Meeting(tars)
    meeting.hear(demo_lines()[:3])
    voices, file = meeting.space.voices, meeting.space.ledger.path
    voices.name(meeting.id, "Speaker 2", "Peter")
    (vector,) = (each.vector for each in voices.prints(meeting.id) if each.label == "Peter")
    assert vector in file.read_bytes()
    voices.forget("peter")
    assert vector not in file.read_bytes()
    assert Meeting(tars).hear(demo_lines()[4:5]) == ["Speaker 1"]


def test_two_voices_that_were_named_alike_stay_one(tars):
    lines, meeting = demo_lines(), Meeting(tars)
    meeting.hear(lines)
    for label in ("Speaker 2", "Speaker 3"):
        meeting.space.voices.name(meeting.id, label, "Pat")
    assert meeting.finish() == expected(lines, Peter="Pat", Grace="Pat")


def test_the_users_own_channel_is_left_alone(tars):
    meeting, (_, theirs) = Meeting(tars), demo_lines()[0]
    meeting.store([*meeting.speakers.split(theirs), theirs._replace(speaker="Ada")])
    assert meeting.finish() == ["Speaker 1", "Ada"]


@pytest.mark.parametrize(
    ("setting", "warning"), [("auto", ""), ("", ""), ("absent.onnx", "no ONNX file"), (__file__, "not a speaker model")]
)
def test_without_a_model_nothing_is_labelled(open_tars, no_models, warnings, setting, warning):
    meeting = Meeting(open_tars(using(setting)))
    assert meeting.hear(demo_lines()[:2]) == meeting.finish() == ["", ""]
    assert [warning in message for message in warnings.messages] == [True] * bool(warning)


def test_two_hours_of_stretches_are_sorted_into_their_voices():
    random = np.random.default_rng(0)
    people = random.standard_normal((6, 192))
    who, seconds = random.integers(6, size=2000), random.uniform(0.5, 4, 2000)
    vectors = people[who] + random.standard_normal((2000, 192)) * np.sqrt(0.3 + 1 / seconds)[:, None]
    numbers = cluster([Sound.of(each / np.linalg.norm(each), s) for each, s in zip(vectors, seconds, strict=True)])
    assert len(set(zip(who, numbers, strict=True))) == len(set(numbers)) == 6


def test_filterbanks_are_kaldis():
    """The figures are from kaldi-native-fbank, with no dither."""
    sweep = (0.1 * np.sin(np.arange(560) ** 2 / 400)).astype(np.float32)
    assert filterbanks(sweep, "hamming")[1, ::20] == pytest.approx([11.16, 11.73, 14.76, 23.91], abs=0.01)
    assert filterbanks(sweep, "povey")[1, ::20] == pytest.approx([7.01, 1.91, 11.31, 23.93], abs=0.01)
