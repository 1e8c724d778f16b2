"""Slow things that are started after the first paint. Each blocks."""

from contextlib import ExitStack

from tars.app.tars import Tars
from tars.personas import Persona


def serve(tars: Tars, cleanup: ExitStack) -> str:
    """Serve MCP over HTTP until `cleanup` is closed, and give the address."""
    from tars.server.http import HttpServer

    server = HttpServer(tars)
    cleanup.callback(server.stop)
    return server.address


def finish_meetings(tars: Tars, persona: Persona) -> list[str]:
    """Transcribe the sound that an earlier run left, and give the meetings' titles."""
    if not tars.home.space(persona.name).exists() or not tars.can_open(persona.name):
        return []
    from tars.app.listening import finish_leftovers

    companion = tars.open(persona.name)
    if finished := finish_leftovers(tars, companion):
        companion.start_working()
    return [episode.title for episode in finished]
