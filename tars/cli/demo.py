"""`tars demo`: the bundled meeting, from sound to an answer, in a home that is thrown away."""

import queue
import tempfile
from contextlib import closing
from pathlib import Path

from msgspec.structs import replace

from tars.app.tars import Tars
from tars.capture.events import Done, Event, Heard
from tars.cli.common import ConsoleReporter, GlobalOption, PersonaOption, show
from tars.cli.listen_printers import noted, spoken
from tars.config import load_config
from tars.errors import AudioError
from tars.home import Home
from tars.personas import DEFAULT_PERSONA, is_built_in, load_persona


def demo(persona: PersonaOption = DEFAULT_PERSONA, use_global: GlobalOption = False) -> None:
    """Play a one-minute meeting through TARS, then ask about it. Your own memory is not touched."""
    from tars.app.demo import QUESTION, play_demo

    with (
        tempfile.TemporaryDirectory(prefix="tars-demo-", ignore_cleanup_errors=True) as folder,
        closing(ConsoleReporter()) as reporter,
        Tars(Home(Path(folder)), reporter) as tars,
    ):
        own_home = Home.find(ignore_project=use_global)
        # The user's speech model may be the only one on this machine.
        tars.config = replace(tars.config, speech=load_config(own_home).speech)
        name = load_persona(own_home, persona).name
        companion = tars.open(name if is_built_in(name) else DEFAULT_PERSONA)  # a scratch home has no others
        tars.transcriber.require()  # so that a failure makes no promise about sound kept in this home
        events: queue.SimpleQueue[Event] = queue.SimpleQueue()
        with closing(play_demo(tars, companion, events.put, real_time=False)):
            companion.start_working()
            show("Transcript")
            while not isinstance(event := events.get(), Done):
                if isinstance(event, Heard):
                    show(f"  {spoken(event.turn)}")
        if event.problem or not event.episode:
            raise AudioError(event.problem)
        companion.settle()

        memories = [each for each in companion.space.memories.of_episode(event.episode.id) if each.status == "active"]
        for kind in ("decision", "action"):
            show(f"\n{kind.capitalize()}s")
            show("\n".join(f"  - {noted(each)}" for each in memories if each.kind == kind) or "  None were found.")

        reply = companion.chat().ask(QUESTION)
        show(f"\nYou: {QUESTION}\n{companion.persona.title}: {reply.answer}")
        for turn in companion.space.episodes.turns_by_id(id for hit in reply.citations[:1] for id in hit.evidence):
            show(f"\nSource: {event.episode.title}, at {spoken(turn)}")
