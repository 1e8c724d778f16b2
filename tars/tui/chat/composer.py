"""The prompt, with the menu that completes slash commands and a line for why a draft was refused."""

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalGroup
from textual.widgets import TextArea

from tars.errors import InputError
from tars.personas import Persona
from tars.tui.chat.line import Line
from tars.tui.chat.menu import Completer, Menu
from tars.tui.chat.prompt import Draft, Prompt
from tars.tui.theme import literal


class Composer(VerticalGroup):
    def __init__(self, completer: Completer) -> None:
        super().__init__()
        self._menu = Menu(completer)
        self._hint = Line("hint")
        self._prompt = Prompt(self._menu)

    def compose(self) -> ComposeResult:
        yield from (self._menu, self._hint, self._prompt)

    def address(self, persona: Persona, draft: Draft) -> None:
        prompt = self._prompt
        if draft is not prompt.draft:
            self.hint("")
        prompt.switch_to(draft)
        prompt.placeholder = literal(f"Message {persona.title}, or type / for commands")
        prompt.styles.border = ("dashed" if draft.is_private else "round", persona.colour)
        prompt.border_title = "Off the record: nothing is stored" if draft.is_private else ""

    def hint(self, text: str) -> None:
        self._hint.say(literal(text))

    def insert(self, text: str) -> None:
        """At the cursor, and apart from the word before it."""
        before = self._prompt.get_text_range((0, 0), min(self._prompt.selection))
        self._prompt.put(f" {text}" if before[-1:].strip() else text)

    def give_back(self, draft: str, reason: str) -> None:
        """Whatever has been typed since stays too."""
        if draft:
            self._prompt.set_draft("\n".join(filter(None, [draft, self._prompt.text])))
        self.hint(reason)

    def open_editor(self) -> None:
        from tars.tui.chat.editor import edit_outside

        if self._prompt.draft.is_private:
            raise InputError("An editor needs a file, and off the record nothing is written to one.")
        text = edit_outside(self.app, self._prompt.text)
        self._prompt.select_all()
        self._prompt.put(text)

    @on(TextArea.Changed)
    def _follow(self, event: TextArea.Changed) -> None:
        event.stop()
        self._prompt.follow()

    @on(Menu.Clicked)
    def _take(self, event: Menu.Clicked) -> None:
        self._prompt.call_later(self._prompt.take, event.choice)  # a message posted from here would bubble no further
