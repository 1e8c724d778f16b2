"""One home, opened. Making it is cheap: stores and models are opened when they are first used."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Self

from tars.app.passphrases import Passphrases
from tars.config import load_config
from tars.home import Home
from tars.memory.folder import is_locked, recover_all, refuse_newer
from tars.personas import Persona, load_persona
from tars.report import Reporter

if TYPE_CHECKING:
    from tars.app.companion import Companion
    from tars.memory.space import Space
    from tars.models.lazy import Lazy
    from tars.models.shelf import Shelf
    from tars.models.store import ModelStore
    from tars.speech.transcriber import Transcriber
    from tars.speech.voiceprint import VoiceModel

# The patience of a server or a screen: a cached model loads within it, and a download does not hold up a search.
BRIEFLY = 3.0


class Tars:
    def __init__(
        self, home: Home, reporter: Reporter | None = None, *, patience: float | None = None, with_global: bool = False
    ) -> None:
        """`patience` is how many seconds a search waits for a model to load; by default, as long as it takes.

        With `with_global`, a project's personas also read, and never write, their memories in the user's own home.
        """
        refuse_newer(home.spaces)
        self.home = home
        home.make_private()
        self.config = load_config(home)
        self.reporter = reporter or Reporter()
        self.patience = patience
        self.also_read = Home.of_user() if with_global and home != Home.of_user() else None
        self.passphrases = Passphrases()
        self.on_close = ExitStack()  # for whatever else writes in the home
        recover_all(home.spaces)
        self._lock = threading.RLock()
        self._companions: dict[str, Companion] = {}

    def persona(self, name: str) -> Persona:
        return load_persona(self.home, name)

    def open(self, name: str) -> "Companion":
        """Each persona is opened once, and shared by all who ask."""
        from tars.app.companion import Companion

        with self._lock:
            if name not in self._companions:
                self._companions[name] = Companion(self, self.persona(name))
            return self._companions[name]

    def opened(self) -> list[str]:
        with self._lock:
            return list(self._companions)

    def can_open(self, name: str) -> bool:
        """Without asking anyone for anything."""
        folder = self.home.space(name)
        return name in self._companions or not is_locked(folder) or self.passphrases.opens(folder)

    def open_space(self, home: Home, persona: str, name: str = "") -> "Space":
        from tars.memory.space import Space

        folder = home.space(persona)
        return Space(folder, name, self.passphrases.require(folder) if is_locked(folder) else None)

    def release(self, name: str) -> None:
        """Close a persona, so that it can be locked or deleted."""
        with self._lock:
            companion = self._companions.pop(name, None)
        if companion:
            companion.close()

    @contextmanager
    def released(self, name: str) -> Iterator[None]:
        """Closed, and other threads wait to open it again, as one that reads it might at any moment."""
        with self._lock:
            self.release(name)
            yield

    def reconfigure(self) -> None:
        """Read the settings and the personas' files again. A new embedder or port waits for the next start."""
        before, self.config = self.config, load_config(self.home)
        if self.config.speech != before.speech:
            for name in ("transcriber", "transcriber_for_files", "voice_model"):
                vars(self).pop(name, None)
        if "shelf" in vars(self):
            self.shelf.configure(self.config)
        with self._lock:
            companions = list(self._companions.values())
        for companion in companions:
            companion.reconfigure()

    def close(self) -> None:
        self.on_close.close()
        with self._lock:
            companions, self._companions = list(self._companions.values()), {}
        for companion in companions:
            companion.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # These import numpy and more, which the first paint and the MCP handshake should not wait for.

    @cached_property
    def store(self) -> "ModelStore":
        from tars.models.store import ModelStore

        return ModelStore(self.reporter)

    @cached_property
    def shelf(self) -> "Shelf":
        from tars.models.shelf import Shelf

        return Shelf(self.config, self.store, self.reporter)

    @cached_property
    def transcriber(self) -> "Lazy[Transcriber]":
        from tars.speech.transcriber import lazy_transcriber

        return lazy_transcriber(self.config.speech, self.store, self.reporter)

    @cached_property
    def transcriber_for_files(self) -> "Lazy[Transcriber]":
        from tars.speech.transcriber import lazy_transcriber

        return lazy_transcriber(self.config.speech, self.store, self.reporter, is_wide=True)

    @cached_property
    def voice_model(self) -> "Lazy[VoiceModel]":
        from tars.speech.voiceprint import lazy_voice_model

        return lazy_voice_model(self.config.speech.speaker_model, self.store, self.reporter)
