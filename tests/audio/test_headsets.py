import queue
import threading
from contextlib import ExitStack

import numpy as np
import pytest

from tars.audio.check import check_sides
from tars.audio.devices import Microphone, SystemAudio
from tars.audio.player import play
from tars.audio.samples import RATE, silence
from tars.errors import AudioError

PATIENCE = 60


def tone(hertz, seconds=0.4):
    return (0.3 * np.sin(2 * np.pi * hertz * np.arange(int(seconds * RATE)) / RATE)).astype(np.float32)


class Ear:
    """Reads a source on a thread, as a recorder does."""

    def __init__(self, make):
        self.told = queue.SimpleQueue()
        self.source = make(self.told.put)
        self.blocks = []
        self._thread = threading.Thread(target=self._read, args=(self.source.open(),))
        self._thread.start()

    def _read(self, blocks):
        try:
            for block in blocks:
                self.blocks.append(block)
        except AudioError as error:
            self.told.put(str(error))

    def next_told(self):
        return self.told.get(timeout=PATIENCE)

    def finish(self):
        """The pitches that were heard."""
        self.source.stop()
        self._thread.join()
        loud = [block for block in self.blocks if len(block) and block.std() > 0.15]
        return {int(round(np.abs(np.fft.rfft(block, RATE)).argmax(), -2)) for block in loud}


@pytest.fixture
def ear(virtual_audio):
    with ExitStack() as stack:

        def start(make):
            stack.callback((ear := Ear(make)).finish)
            return ear

        yield start


def test_both_sides_follow_a_headset(virtual_audio, ear):
    mine, theirs = ear(lambda tell: Microphone("", tell)), ear(SystemAudio)
    virtual_audio.say(tone(300))
    virtual_audio.play(tone(400))
    virtual_audio.plug_in("Jabra")
    assert mine.next_told() == "The microphone is now 'Jabra microphone'."
    assert theirs.next_told() == "System audio now comes from 'Jabra earphones'."
    virtual_audio.say(tone(900))
    virtual_audio.say_into("Jabra", tone(500))
    virtual_audio.play_into("Jabra", tone(600))
    assert (mine.finish(), theirs.finish()) == ({300, 500}, {400, 600})


def test_a_move_loses_nothing_that_a_slow_reader_had_yet_to_take(virtual_audio):
    microphone = Microphone()
    blocks = microphone.open()
    virtual_audio.say(np.concatenate([silence(RATE), tone(300)]))  # more than a pipe holds
    virtual_audio.plug_in("Jabra")
    microphone.stop()
    assert max(block.std() for block in blocks) > 0.15


def test_a_named_microphone_never_becomes_another(virtual_audio, ear):
    virtual_audio.plug_in("Jabra", as_default=False)
    mine = ear(lambda tell: Microphone("2", tell))
    virtual_audio.say_into("Jabra", tone(500))
    virtual_audio.unplug("Jabra")
    assert "'Jabra microphone' is gone" in mine.next_told()

    virtual_audio.plug_in("Yeti")  # now the second in the list
    with pytest.raises(AudioError, match="'Jabra microphone' is gone"):
        mine.source.open()
    assert mine.finish() == {500}

    virtual_audio.plug_in("Jabra", as_default=False)
    assert ear(lambda _: mine.source).source.held.id == "Jabra"


def test_the_loudspeakers_do_not_take_the_place_of_a_microphone(virtual_audio, ear):
    mine = ear(lambda tell: Microphone("", tell))
    virtual_audio.choose("speakers.monitor", "speakers")
    assert "is gone: plug one in" in mine.next_told()


def test_sound_is_played_to_its_end_or_until_stopped(virtual_audio, ear):
    theirs, stop = ear(SystemAudio), threading.Event()
    play([tone(400), tone(700, 0.3)], stop)
    assert theirs.finish() == {400, 700}

    threading.Timer(0.5, stop.set).start()
    play([tone(400, 600)], stop)  # longer than a test may take


def test_the_check_says_which_side_is_silent(virtual_audio):
    levels = []
    mine, theirs = check_sides("", lambda *level: levels.append(level), seconds=0.3)
    assert (mine.state, theirs.state) == ("silent", "ok")
    assert "muted" in mine.advice and not theirs.advice
    assert max(level for channel, level in levels if channel == "system") == pytest.approx(theirs.level, abs=0.01)
