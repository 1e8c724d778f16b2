import queue
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from tars.audio.devices import Microphone, SystemAudio
from tars.audio.kept import has_audio
from tars.audio.recording import Playback
from tars.audio.samples import RATE, silence
from tars.capture.events import Done, Heard, Level, Listening, Preview, Trouble
from tars.capture.leftovers import finish_spools
from tars.capture.recorder import Input
from tars.capture.session import Capture
from tars.capture.spool import spools
from tars.errors import AudioError, InputError, ModelError
from tars.models.lazy import Lazy
from tars.report import Reporter
from tests.virtual_audio import write_wav


class Puppet:
    """A source that gives what it is handed, as fast as it is handed it."""

    name = "the puppet"

    def __init__(self, *sounds):
        self._queue = queue.Queue()
        for sound in sounds:
            self._queue.put(sound)

    def open(self):
        while (sound := self._queue.get()) is not None:
            if isinstance(sound, Exception):
                raise sound
            yield sound
            self._queue.task_done()

    def give(self, *sounds):
        """Returns when the recorder has taken them."""
        for sound in sounds:
            self._queue.put(sound)
        self._queue.join()

    def stop(self):
        self._queue.put(None)


class Events(queue.Queue):
    def next(self, kind):
        while not isinstance(event := self.get(timeout=120), kind):
            assert not isinstance(event, Done), event
        return event


@pytest.fixture
def capture(space, equipment):
    started = []

    def start(*inputs, previews=False, **changes):
        events = Events()
        started.append(Capture(space, inputs, equipment(**changes), events.put, previews=previews))
        started[-1].start()
        return started[-1], events

    yield start
    for each in started:
        each.close()


@pytest.fixture
def two_lines(tmp_path, speech):
    path = write_wav(tmp_path / "two.wav", np.concatenate([speech.report, silence(RATE), speech.press]))
    return Input("mic", Playback(path, real_time=False), "Speaker")


def failing(message):
    def fail(*_):
        raise ModelError(message)

    return fail


def test_both_sides_of_a_call_are_kept_even_when_stop_comes_at_once(capture, space, virtual_audio, speech):
    session, events = capture(Input("mic", Microphone(), "Ada"), Input("system", SystemAudio(), "Others"))
    events.next(Listening)
    virtual_audio.play(speech.press)
    virtual_audio.say(speech.report)
    session.stop()
    done = events.next(Done)

    theirs, mine = space.episodes.turns(done.episode.id)
    assert (theirs.speaker, mine.speaker) == ("Others", "Ada")
    assert "press release by Monday" in theirs.text and "test report by Friday" in mine.text
    assert mine.end - mine.start == pytest.approx(len(speech.report) / RATE, abs=0.5)
    assert done.episode.closed and not done.problem and not spools(space)
    assert space.jobs.is_waiting("extract", done.episode.id)
    assert session.lag == 0 and session.elapsed > 7


def test_a_sound_server_that_dies_is_told_of_quietly_and_picked_up_again(capture, virtual_audio, speech, capfd):
    _, events = capture(Input("mic", Microphone(), "Ada"))
    events.next(Listening)
    virtual_audio.stop()
    assert "has stopped" in events.next(Trouble).message
    virtual_audio.start()
    assert "[No sound came from the default microphone for" in events.next(Heard).turn.text
    assert "is back, after a gap" in events.next(Trouble).message
    events.next(Level)
    virtual_audio.say(speech.report)
    assert "test report by Friday" in events.next(Heard).turn.text
    assert capfd.readouterr().err == ""


def test_a_device_that_will_not_open_leaves_no_episode(capture, space, virtual_audio):
    _, events = capture(Input("system", SystemAudio(), "Others"), Input("mic", Microphone("Yeti"), "Ada"))
    done = events.next(Done)
    assert done.episode is None and "no input 'Yeti'" in done.problem
    assert space.episodes.recent() == []


def test_an_input_of_zeros_is_named(capture, tmp_path):
    muted = Playback(write_wav(tmp_path / "muted.wav", silence(15 * RATE)), real_time=False)
    _, events = capture(Input("mic", muted, "Ada"))
    assert "Only silence has come from muted.wav" in events.next(Trouble).message


def test_sound_with_no_model_waits_for_the_next_start(capture, space, equipment, two_lines, caplog):
    absent = Lazy(failing("No model."), Reporter(), "")
    _, events = capture(two_lines, model=absent)
    done = events.next(Done)
    assert done.problem.startswith("No model. The sound is kept") and not done.episode.closed

    assert finish_spools(space, equipment(model=absent), Reporter()) == []
    assert "earlier meeting is kept" in caplog.text
    [episode] = finish_spools(space, equipment(), Reporter())
    assert episode.closed and space.episodes.length(episode.id) == 2 and not spools(space)


def test_after_whisper_fails_no_turn_is_lost_or_doubled(capture, space, equipment, transcriber, two_lines):
    class FailsOnce:
        calls = 0

        def transcribe(self, *arguments):
            self.calls += 1
            return (failing("Out of memory.") if self.calls == 2 else transcriber.require().transcribe)(*arguments)

    _, events = capture(two_lines, model=Lazy(FailsOnce, Reporter(), ""))
    episode = events.next(Done).episode
    finish_spools(space, equipment(), Reporter())
    first, gap, second = space.episodes.turns(episode.id)
    assert gap.text.startswith("[Transcription broke off") and not gap.speaker
    assert "test report" in first.text and "press release" in second.text


def test_a_spool_in_use_is_left_to_its_owner(capture, space, equipment, tmp_path):
    slow = Playback(write_wav(tmp_path / "long.wav", silence(120 * RATE)), real_time=True)
    _, events = capture(Input("mic", slow, "Ada"))
    events.next(Listening)
    assert finish_spools(space, equipment(), Reporter()) == []
    assert len(spools(space)) == 1


def test_stop_just_after_the_last_word_loses_nothing_of_it(capture, space, speech):
    session, events = capture(Input("mic", Puppet(speech.press, silence(RATE // 10)), "Ada"), keep_audio=True)
    events.next(Listening)
    session.stop()
    assert "press release by Monday" in events.next(Heard).turn.text
    done = events.next(Done)
    assert not done.reason and has_audio(space, done.episode.id)


def test_a_pause_records_nothing_and_the_clock_runs_on(capture, space, speech):
    source = Puppet()
    session, events = capture(Input("mic", source, "Ada"), silence_minutes=0.1)
    session.pause()
    source.give(speech.launch, silence(20 * RATE))
    session.memo("Ask about [the] budget")
    [spool] = spools(space)
    assert session.is_paused and not spool.read("mic", 0, 30 * RATE).any()
    session.resume()
    source.give(speech.report)
    session.stop()

    memo, turn = space.episodes.turns(events.next(Done).episode.id)
    resumed_at = len(speech.launch) / RATE + 20
    assert (memo.text, memo.speaker, memo.is_memo) == ("Ask about [the] budget", "Ada", True)
    assert "test report" in turn.text and [memo.start, turn.start] == pytest.approx([resumed_at] * 2, abs=0.4)
    session.wait()
    with pytest.raises(InputError, match="No meeting"):
        session.memo("Too late")


def test_fan_noise_yields_nothing_and_a_long_silence_ends_the_meeting(capture, space, speech):
    fan = np.convolve(np.random.default_rng(0).normal(0, 0.005, 90 * RATE), np.ones(12), "same").astype(np.float32)
    sound = np.concatenate([fan, speech.report + fan[: len(speech.report)], fan[: 7 * RATE]])
    _, events = capture(Input("mic", Puppet(sound), "Ada"), silence_minutes=0.1)
    done = events.next(Done)
    [turn] = space.episodes.turns(done.episode.id)
    assert "test report by Friday" in turn.text and turn.start == pytest.approx(90, abs=0.5)
    assert done.reason.startswith("Nobody spoke for 0.1 min") and done.episode.closed


def test_sleep_ends_the_meeting(capture, monkeypatch):
    _, events = capture(Input("mic", Puppet(silence(RATE)), "Ada"))
    events.next(Listening)
    hours = iter(range(1, 1000))
    clocks = SimpleNamespace(time=lambda: time.time() + 3600 * next(hours), monotonic=time.monotonic)
    monkeypatch.setattr("tars.capture.sleep.time", clocks)
    done = events.next(Done)
    assert "went to sleep" in done.reason and done.episode.closed


def test_a_preview_comes_during_speech_and_is_cleared_by_the_turn(capture, speech):
    source = Puppet()
    _, events = capture(Input("mic", source, "Ada"), previews=True)
    loudest = RATE + int(np.abs(speech.report[RATE:]).argmax()) + RATE // 20
    source.give(speech.report[:loudest])
    assert "sure" in events.next(Preview).text.lower()
    source.give(speech.report[loudest:], silence(RATE))
    while events.next(Preview).text:
        pass
    assert "test report by Friday" in events.next(Heard).turn.text


def test_one_side_failing_does_not_end_the_other(capture, space, speech):
    class Unplugged(Puppet):
        tries = 0

        def open(self):
            self.tries += 1
            if self.tries > 1:
                raise AudioError("Still gone.")
            return super().open()

    microphone = Puppet()
    session, events = capture(
        Input("mic", microphone, "Ada"), Input("system", Unplugged(AudioError("Gone.")), "Others")
    )
    assert events.next(Trouble).message == "Gone."
    microphone.give(speech.report, silence(5 * RATE))
    assert "test report by Friday" in events.next(Heard).turn.text
    session.stop()
    assert events.next(Heard).turn.text.startswith("[No sound came from the puppet for")


def test_an_optional_side_may_be_missing_or_silent(capture):
    missing = Input("system", Playback(Path("missing.wav"), real_time=False), "Others", is_optional=True)
    session, events = capture(Input("mic", Puppet(silence(1)), "Speaker"), missing)
    events.next(Listening)
    assert session.channels == ["mic"]

    quiet = Puppet()
    session, events = capture(Input("mic", Puppet(), "Speaker"), Input("system", quiet, "Others", is_optional=True))
    quiet.give(silence(15 * RATE))
    session.stop()
    session.wait()
    assert not [event for event in events.queue if isinstance(event, Trouble)]
