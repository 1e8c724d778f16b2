"""Copying, by both roads: the terminal's, which works over SSH, and the system's, which works in any terminal."""

from contextlib import suppress

from textual.widget import Widget

from tars.tui.background import in_thread


def copy(widget: Widget, text: str) -> None:
    widget.app.copy_to_clipboard(text)
    in_thread(_copy_to_system, text)


def _copy_to_system(text: str) -> None:
    import pyperclip

    with suppress(pyperclip.PyperclipException):  # there is no desktop
        pyperclip.copy(text)
