"""The prompt, with the menu that completes slash commands and a line for why a draft was refused."""

from collections.abc import Callable

from textual import events, on
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.content import Content
from textual.widgets import TextArea

from tars.personas import Persona
from tars.tui.actions import Completion
from tars.tui.chat.view import Line
from tars.tui.messages import Submitted
from tars.tui.theme import KEY, MUTED, lines, literal

MENU_ROWS = 7

Completer = Callable[[str], list[Completion]]


class Menu(Line):
    def __init__(self, completer: Completer) -> None:
        super().__init__("menu")
        self._completer = completer
        self._text = ""
        self._choices: list[Completion] = []
        self._at = 0

    @property
    def chosen(self) -> Completion | None:
        return self._choices[self._at] if self._choices else None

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

    def _draw(self) -> None:
        first = max(self._at - MENU_ROWS + 1, 0)
        rows = []
        for choice in self._choices[first : first + MENU_ROWS]:
            is_chosen = choice is self.chosen
            label = literal(f"{'›' if is_chosen else ' '} {choice.label:18}", KEY if is_chosen else "")
            rows.append(label + literal(f"{choice.help:46}", "" if is_chosen else MUTED) + literal(choice.key, MUTED))
        self.say(lines(rows))


class Prompt(TextArea):
    def __init__(self, menu: Menu) -> None:
        super().__init__(highlight_cursor_line=False)
        self._menu = menu

    def on_key(self, event: events.Key) -> None:
        """Not bindings, which would act before the keys typed just ahead of them had arrived."""
        self._menu.follow(self.text)
        chosen = self._menu.chosen
        if event.key.startswith("alt+"):  # Textual gives it a character, which would be typed
            event.prevent_default()
            return
        if event.key in ("shift+enter", "ctrl+j"):
            self.replace("\n", *self.selection, maintain_selection_offset=False)
        elif chosen and event.key in ("up", "down"):
            self._menu.move(-1 if event.key == "up" else 1)
        elif chosen and event.key == "escape":
            self._menu.close()
        elif chosen and (event.key == "tab" or (event.key == "enter" and chosen.text.endswith(" "))):
            self.set_draft(chosen.text)
        elif event.key == "enter":
            self._submit(chosen.text if chosen else self.text)
        else:
            return
        event.stop()
        event.prevent_default()

    def check_consume_key(self, key: str, character: str | None = None) -> bool:
        return not key.startswith("alt+") and super().check_consume_key(key, character)

    def set_draft(self, text: str) -> None:
        self.text = text
        self.move_cursor(self.document.end)

    def _submit(self, text: str) -> None:
        if text.strip():
            self.set_draft("")
            self.post_message(Submitted(text))


class Composer(VerticalGroup):
    def __init__(self, completer: Completer) -> None:
        super().__init__()
        self._menu = Menu(completer)
        self._hint = Line("hint")
        self._prompt = Prompt(self._menu)

    def compose(self) -> ComposeResult:
        yield from (self._menu, self._hint, self._prompt)

    def address(self, persona: Persona) -> None:
        self._prompt.placeholder = literal(f"Message {persona.title}, or type / for commands")
        self._prompt.styles.border = ("round", persona.colour)

    def hint(self, text: str) -> None:
        self._hint.say(literal(text) if text else Content())

    def give_back(self, draft: str, reason: str) -> None:
        """Whatever has been typed since stays too."""
        if draft:
            with self._prompt.prevent(TextArea.Changed):
                self._prompt.set_draft("\n".join(filter(None, [draft, self._prompt.text])))
        self.hint(reason)

    @on(TextArea.Changed)
    def _follow(self) -> None:
        self._menu.follow(self._prompt.text)
