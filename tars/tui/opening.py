"""Going from a record in a list to the screen that shows all of it."""

from pkgutil import resolve_name

from tars.memory.records import Episode, Memory
from tars.tui.background import in_thread
from tars.tui.page import Page


async def open_record(page: Page, record: Episode | Memory) -> None:
    """A meeting opens in its page, as does a note of one, at its words. Anything else opens in the memory browser."""
    note = record.id if isinstance(record, Memory) else ""
    episode_id = record.episode if isinstance(record, Memory) else record.id
    episode = await in_thread(lambda: page.space.episodes.get(episode_id or ""))
    if episode and episode.kind == "meeting":
        screen = await in_thread(resolve_name, "tars.tui.meetings.meeting:MeetingPage")  # importing can take a second
        page.app.push_screen(screen(page.seat, episode.id, note))
    else:
        screen = await in_thread(resolve_name, "tars.tui.memory.screen:MemoryScreen")
        page.app.push_screen(screen(page.seat, record.id))
