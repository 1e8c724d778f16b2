"""A meeting being captured: a thread for each source fills the spool, and another turns it into text."""

import threading
import time
from collections.abc import Sequence
from typing import NamedTuple

from tars.audio.devices import Source
from tars.capture.events import Channel, Done, Heard, Listening, OnEvent, Trouble
from tars.capture.recorder import Recorder
from tars.capture.scribe import Scribe
from tars.capture.spool import Spool
from tars.errors import TarsError
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode
from tars.memory.space import Space
from tars.models.lazy import Lazy
from tars.speech.transcriber import Transcriber

SECONDS_BETWEEN_READS = 0.05
SECONDS_BETWEEN_TRIES = 20

KEPT = "The sound is kept, and TARS will transcribe it when it can."


class Input(NamedTuple):
    channel: Channel
    source: Source
    speaker: str


class Capture:
    """Only `wait` and `close` block. Events come from the capture's own threads, and `Done` is always the last."""

    def __init__(
        self, space: Space, inputs: Sequence[Input], transcriber: Lazy[Transcriber], on_event: OnEvent, title: str = ""
    ) -> None:
        self.episode: Episode | None = None  # set once the sources are open
        self._space = space
        self._transcriber = transcriber
        self._on_event = on_event
        self._title = title
        self._paused = threading.Event()
        self._speakers = {each.channel: each.speaker for each in inputs}
        self._recorders = [Recorder(each.channel, each.source, on_event, self._paused) for each in inputs]
        self._recording: list[threading.Thread] = []
        self._scribe: Scribe | None = None
        self._stopped = threading.Event()
        self._leaving = False
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)

    @property
    def elapsed(self) -> float:
        """Seconds of sound so far."""
        return max(recorder.seconds for recorder in self._recorders)

    @property
    def lag(self) -> float:
        """Seconds of sound that wait to be transcribed."""
        if not (scribe := self._scribe):
            return self.elapsed
        return max(0, *(recorder.seconds - scribe.seconds_read(recorder.channel) for recorder in self._recorders))

    @property
    def is_stopped(self) -> bool:
        return self._stopped.is_set()

    @property
    def is_paused(self) -> bool:
        return self._paused.is_set()

    @property
    def channels(self) -> list[Channel]:
        return [recorder.channel for recorder in self._recorders]

    def pause(self) -> None:
        """Nothing is recorded until `resume`. The meeting's clock runs on."""
        self._paused.set()

    def resume(self) -> None:
        self._paused.clear()

    def memo(self, text: str) -> None:
        """Store a line that the user typed. `Heard` follows."""
        if self.episode:
            new = NewTurn(text, "User", start=self.elapsed, end=self.elapsed, is_memo=True)
            self._on_event(Heard(*self._space.episodes.append(self.episode.id, [new])))

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Stop recording. What was heard is still transcribed, and then comes `Done`."""
        self._stopped.set()
        for recorder in self._recorders:
            recorder.stop()

    def leave(self) -> None:
        """Stop, and leave what is not yet text in the spool for the next start."""
        self._leaving = True
        self.stop()

    def close(self) -> None:
        """Leave, and wait out the utterance in hand: Python aborts if it exits while Whisper is at work."""
        self.leave()
        if self._scribe:  # before that there is only a download to wait for
            self.wait()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it was done in that time."""
        self._thread.join(seconds)
        return not self._thread.is_alive()

    def _run(self) -> None:
        problem = f"The capture failed. {KEPT}"
        try:
            for recorder in self._recorders:
                recorder.open()
            self.episode = self._space.episodes.start("meeting", title=self._title, source="listen")
            problem = self._capture(self.episode)
        except TarsError as error:
            problem = str(error)
        finally:
            self.stop()
            for recorder in self._recorders:
                recorder.close()
            self._on_event(Done(self.episode, problem))

    def _capture(self, episode: Episode) -> str:
        spool = Spool(self._space, episode.id)
        try:
            spool.create(self._speakers)
            for recorder in self._recorders:
                thread = threading.Thread(target=self._record, args=(recorder, spool), name="record", daemon=True)
                self._recording.append(thread)
                thread.start()
            return self._transcribe_until_done(episode, spool)
        finally:
            self.stop()
            for thread in self._recording:
                thread.join()
            spool.release()

    def _record(self, recorder: Recorder, spool: Spool) -> None:
        try:
            recorder.record(spool)
        except TarsError as error:  # the disk is full: better to stop than to seem to be recording
            self._on_event(Trouble(str(error)))
        finally:
            self.stop()

    def _is_recording(self) -> bool:
        return any(thread.is_alive() for thread in self._recording)

    def _transcribe_until_done(self, episode: Episode, spool: Spool) -> str:
        """The reason, if some sound is left in the spool. Recording goes on through any failure here."""
        reported = ""
        while True:
            try:
                return self._transcribe(episode, spool)
            except TarsError as error:
                problem = f"{error} {KEPT}"
            if self._stopped.is_set():
                return problem
            if problem != reported:
                self._on_event(Trouble(reported := problem))
            self._stopped.wait(SECONDS_BETWEEN_TRIES)

    def _transcribe(self, episode: Episode, spool: Spool) -> str:
        is_first_try = self._scribe is None
        self._scribe = scribe = Scribe(self._space, spool, self._transcriber.require(), self._on_event)
        while self._is_recording() and not any(each.flowing.wait(SECONDS_BETWEEN_READS) for each in self._recorders):
            pass
        if is_first_try:
            self._on_event(Listening(episode))
        while not self._leaving:
            was_recording = self._is_recording()
            if scribe.step():
                continue
            if not was_recording:
                self.episode = scribe.finish()
                return ""
            time.sleep(SECONDS_BETWEEN_READS)
        return KEPT
