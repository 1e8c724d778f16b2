"""The menu that completes slash commands."""

from collections.abc import Callable
from dataclasses import dataclass

from textual import events
from textual.message import Message

from tars.tui.actions import Completion
from tars.tui.chat.line import Line
from tars.tui.theme import KEY, MUTED, lines, literal

MENU_ROWS = 7

Completer = Callable[[str], list[Completion]]


class Menu(Line):
    ALLOW_SELECT = False

    @dataclass
    class Clicked(Message):
        choice: Completion

    def __init__(self, completer: Completer) -> None:
        super().__init__("menu")
        self._completer = completer
        self._text = ""
        self._choices: list[Completion] = []
        self._at = 0

    @property
    def chosen(self) -> Completion | None:
        return self._choices[self._at] if self._choices else None

    @property
    def _shown(self) -> list[Completion]:
        first = max(self._at - MENU_ROWS + 1, 0)
        return self._choices[first : first + MENU_ROWS]

    def follow(self, text: str) -> None:
        if text != self._text:
            self._text, self._choices, self._at = text, self._completer(text), 0
            self._draw()

    def move(self, step: int) -> None:
        self._at = (self._at + step) % len(self._choices)
        self._draw()

    def close(self) -> None:
        self._choices = []
        self._draw()

    def on_click(self, event: events.Click) -> None:
        if event.y < len(self._shown):
            self.post_message(self.Clicked(self._shown[event.y]))

    def _draw(self) -> None:
        rows = []
        for choice in self._shown:
            is_chosen = choice is self.chosen
            label = literal(f"{'›' if is_chosen else ' '} {choice.label:18}", KEY if is_chosen else "")
            rows.append(label + literal(f"{choice.help:46}", "" if is_chosen else MUTED) + literal(choice.key, MUTED))
        self.say(lines(rows))
