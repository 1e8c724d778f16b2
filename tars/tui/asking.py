"""Asking for words that the core may refuse, such as a date."""

from collections.abc import Awaitable, Callable

from textual.widget import Widget

from tars.errors import InputError
from tars.tui.dialogs import AskText


async def ask_until_taken(
    widget: Widget, title: str, text: str, about: str, take: Callable[[str], Awaitable[None]]
) -> None:
    """A refused answer comes back to be fixed, with the reason. Call it from a worker."""
    while (answer := await widget.app.push_screen_wait(AskText(title, text, about))) is not None:
        try:
            return await take(answer)
        except InputError as error:
            text, about = answer, str(error)
    return None
