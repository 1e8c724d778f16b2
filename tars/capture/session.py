"""A meeting being captured: a thread for each source fills the spool, and another turns it into text."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from tars.capture.events import Channel, Done, Heard, Listening, OnEvent, Trouble
from tars.capture.recorder import Input, Recorder
from tars.capture.scribe import Equipment, Scribe
from tars.capture.sleep import SleepWatch
from tars.capture.spool import Spool, ref_for
from tars.errors import AudioError, InputError, StoreError, TarsError
from tars.memory.episodes import NewTurn
from tars.memory.records import Episode
from tars.memory.space import Space

SECONDS_BETWEEN_READS = 0.05
SECONDS_BETWEEN_LOOKS = 0.5
FIRST_WAIT, LONGEST_WAIT = 1, 20  # seconds before Whisper is tried again

KEPT = "The sound is kept, and TARS will transcribe it when it can."
SLEPT = "The machine went to sleep, so the meeting was ended."
INTERRUPTED = "Transcription broke off here. The rest is from the sound that was kept."


class Capture:
    """Only `memo`, `wait` and `close` block. Events come from any thread, and `Done` is always the last."""

    def __init__(
        self,
        space: Space,
        inputs: Sequence[Input],
        equipment: Equipment,
        on_event: OnEvent,
        title: str = "",
        *,
        previews: bool = False,
    ) -> None:
        self.episode: Episode | None = None  # set once the sources are open
        self._space = space
        self._equipment = equipment
        self._on_event = on_event
        self._title = title
        self._previews = previews
        self._opened, self._paused, self._stopped = threading.Event(), threading.Event(), threading.Event()
        self._recorders = [Recorder(each, on_event, self._paused) for each in inputs]
        self._recording: list[threading.Thread] = []
        self._scribe: Scribe | None = None
        self._attended_at = 0.0  # when the user last showed that the meeting is still on
        self._reason = ""
        self._leaving = False
        self._thread = threading.Thread(target=self._run, name="capture", daemon=True)

    @property
    def channels(self) -> list[Channel]:
        """An optional one that would not open is gone by the time that `episode` is set."""
        return [recorder.channel for recorder in self._recorders]

    @property
    def elapsed(self) -> float:
        """Seconds since the meeting began, pauses included."""
        return max(recorder.seconds for recorder in self._recorders)

    @property
    def lag(self) -> float:
        """Seconds of sound that wait to be transcribed."""
        if not (scribe := self._scribe):
            return self.elapsed
        return max(0, *(recorder.seconds - scribe.seconds_read(recorder.channel) for recorder in self._recorders))

    @property
    def is_paused(self) -> bool:
        return self._paused.is_set()

    @property
    def is_stopped(self) -> bool:
        return self._stopped.is_set()

    def start(self) -> None:
        self._thread.start()

    def pause(self) -> None:
        """Nothing is recorded until `resume`. The meeting's clock runs on."""
        self._paused.set()

    def resume(self) -> None:
        self._attended_at = self.elapsed
        self._paused.clear()

    def memo(self, text: str) -> None:
        """Store a line that the user typed."""
        self._opened.wait()
        if not self._thread.is_alive() or not self.episode:
            raise InputError("No meeting is being captured: start one, then type the memo again.")
        self._attended_at = at = round(self.elapsed, 3)
        self._add(NewTurn(text, self._equipment.config.user.speaker, start=at, end=at, is_memo=True))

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
            self._recorders = [recorder for recorder in self._recorders if _opens(recorder)]
            self.episode = self._space.episodes.start("meeting", title=self._title, source="listen")
            self._opened.set()
            problem = self._capture(self.episode)
        except TarsError as error:
            problem = str(error)
        finally:
            self._opened.set()
            self.stop()
            for recorder in self._recorders:
                recorder.close()
            self._on_event(Done(self.episode, problem, self._reason))

    def _capture(self, episode: Episode) -> str:
        spool = Spool(self._space, episode.id)
        try:
            inputs = [recorder.input for recorder in self._recorders]
            caller = self._equipment.config.user.speaker if any(each.is_optional for each in inputs) else ""
            spool.create({each.channel: each.speaker for each in inputs}, caller)
            for recorder in self._recorders:
                thread = threading.Thread(target=self._record, args=(recorder, spool), name="record", daemon=True)
                self._recording.append(thread)
                thread.start()
            threading.Thread(target=self._watch, name="watch", daemon=True).start()
            return self._transcribe_until_done(episode, spool)
        finally:
            self.stop()
            for thread in self._recording:
                thread.join()
            spool.release()

    def _record(self, recorder: Recorder, spool: Spool) -> None:
        try:
            recorder.record(spool, self._recorders[0].opened_at, self._mark_gap)
        except TarsError as error:  # the disk is full: better to stop than to seem to be recording
            self._on_event(Trouble(str(error)))
            self._end("The sound could not be kept, so the meeting was ended.")

    def _is_recording(self) -> bool:
        return any(thread.is_alive() for thread in self._recording)

    def _watch(self) -> None:
        """On a thread of its own, since Whisper may be busy or still downloading."""
        sleep = SleepWatch()
        while not self._stopped.wait(SECONDS_BETWEEN_LOOKS):
            if sleep.has_slept():
                self._end(SLEPT)
            elif not self._is_recording():
                self.stop()

    def _end(self, reason: str) -> None:
        if not self.is_stopped:
            self._reason = reason
            self.stop()

    def _add(self, new: NewTurn) -> None:
        if self.episode:
            self._on_event(Heard(*self._space.episodes.append(self.episode.id, [new])))

    def _mark_gap(self, what: str, start: float, end: float) -> None:
        start, end = round(start, 3), round(end, 3)
        with suppress(TarsError):  # a ledger that cannot be written is told of by the scribe
            self._add(NewTurn(f"[{what}]", start=start, end=end, ref=ref_for("gap", start)))

    def _transcribe_until_done(self, episode: Episode, spool: Spool) -> str:
        """The reason, if some sound is left in the spool. Recording goes on through any failure here."""
        reported, marked, wait = "", None, FIRST_WAIT
        while True:
            try:
                return self._transcribe(episode, spool)
            except Exception as error:  # native libraries raise all sorts, and the meeting will not be held again
                cause = error if isinstance(error, TarsError) else f"Transcription failed ({error!r})."
            problem = f"{cause} {KEPT}"
            if self._scribe and self._scribe.last_spoken != marked and not isinstance(cause, StoreError):
                reported, marked, wait = "", self._scribe.last_spoken, FIRST_WAIT  # a new failure, not the last again
                self._mark_gap(INTERRUPTED, marked, marked)
            if self.is_stopped:
                return problem
            if problem != reported:
                self._on_event(Trouble(reported := problem))
            self._stopped.wait(wait)
            wait = min(2 * wait, LONGEST_WAIT)

    def _transcribe(self, episode: Episode, spool: Spool) -> str:
        is_first_try = self._scribe is None
        self._scribe = scribe = Scribe(self._space, spool, self._equipment, self._on_event)
        while self._is_recording() and not any(each.flowing.wait(SECONDS_BETWEEN_READS) for each in self._recorders):
            pass
        if is_first_try:
            self._on_event(Listening(episode))
        try:
            while not self._leaving:
                is_whole, elapsed = not self._is_recording(), self.elapsed
                if scribe.step(is_whole=is_whole):
                    continue
                if is_whole:
                    self.episode = scribe.finish()
                    return ""
                self._end_if_silent(scribe, elapsed)
                if not (self._previews and not self.is_stopped and scribe.preview()):
                    time.sleep(SECONDS_BETWEEN_READS)
            return KEPT
        finally:
            scribe.clear_previews()

    def _end_if_silent(self, scribe: Scribe, seconds_read: float) -> None:
        minutes = self._equipment.config.listen.silence_minutes
        is_quiet = not self.is_paused and not scribe.is_speaking
        if is_quiet and 0 < minutes * 60 <= seconds_read - max(scribe.last_spoken, self._attended_at):
            self._end(f"Nobody spoke for {minutes:g} min, so the meeting was ended.")


def _opens(recorder: Recorder) -> bool:
    try:
        recorder.open()
    except AudioError:
        if not recorder.input.is_optional:
            raise
        return False
    return True
