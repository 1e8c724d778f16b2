"""Where a message is typed, and what its keys do."""

import time
from dataclasses import dataclass, field
from typing import ClassVar

from rich.style import Style
from textual import _xterm_parser, events
from textual.binding import Binding, BindingType
from textual.widgets import TextArea

from tars.text import printable
from tars.tui.actions import Completion
from tars.tui.chat.menu import Menu
from tars.tui.messages import Refused, Submitted

FENCE = "```"

# Under kitty's keyboard protocol an input method sends a whole phrase as one escape sequence, six bytes a character.
# Textual gives up after 32 bytes and types them out.
_xterm_parser._MAX_SEQUENCE_SEARCH_THRESHOLD = 1024


@dataclass
class Draft:
    """What the prompt keeps for one persona."""

    text: str = ""
    sent: list[str] = field(default_factory=list)
    is_private: bool = False
    typed_at: float = 0
    _sent_on_record: int = 0

    def set_private(self, is_private: bool) -> None:
        """What was sent off the record cannot be called back afterwards."""
        self.is_private = is_private
        if is_private:
            self._sent_on_record = len(self.sent)
        else:
            del self.sent[self._sent_on_record :]

    def clear_sent(self) -> None:
        self.sent, self._sent_on_record = [], 0


class Prompt(TextArea):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("ctrl+d", "send", "Send", tooltip="Enter adds lines to this message", id="prompt.send")
    ]

    def __init__(self, menu: Menu) -> None:
        self._part_styles: dict[tuple[str, ...], Style] = {}
        super().__init__(highlight_cursor_line=False)
        self.draft = Draft()
        self._menu = menu
        self._enter_adds_lines = False
        self._steps_back = 0  # through what was sent
        self._unsent = ""

    def on_key(self, event: events.Key) -> None:
        """Not bindings, which would act before the keys typed just ahead of them had arrived."""
        self.draft.typed_at = time.monotonic()
        self.follow()
        key, chosen = event.key, self._menu.chosen
        if key in ("ctrl+enter", "alt+enter"):
            self.action_send()
        elif key.startswith("alt+"):  # Textual gives it a character, which would be typed
            event.prevent_default()
            return
        elif key in ("shift+enter", "ctrl+j") or (key == "enter" and self._enter_adds_lines):
            self.put("\n")
            self._set_mode(enter_adds_lines=True)
        elif chosen and key in ("up", "down"):
            self._menu.move(-1 if key == "up" else 1)
        elif chosen and key == "escape":
            self._menu.close()
        elif chosen and key == "tab":
            self.set_draft(chosen.text)
        elif chosen and key == "enter":
            self.take(chosen)
        elif key == "enter":
            self.action_send()
        elif key == "up" and self.navigator.is_first_wrapped_line(self.cursor_location):
            self._step_back(1)
        elif key == "down" and self.navigator.is_last_wrapped_line(self.cursor_location):
            self._step_back(-1)
        else:
            return
        event.stop()
        event.prevent_default()

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        event.prevent_default()
        self.put(event.text)

    def get_component_rich_style(self, *names: str, partial: bool = False, default: Style | None = None) -> Style:
        """Textual works out six of these again for each key, which is a quarter of the echo's cost."""
        if partial or default:
            return super().get_component_rich_style(*names, partial=partial, default=default)
        if names not in self._part_styles:
            self._part_styles[names] = super().get_component_rich_style(*names)
        return self._part_styles[names]

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._part_styles.clear()

    def check_consume_key(self, key: str, character: str | None = None) -> bool:
        return not key.startswith("alt+") and super().check_consume_key(key, character)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "send" or self._enter_adds_lines

    def action_send(self) -> None:
        if (text := self.text).strip():
            if text not in self.draft.sent[-1:]:
                self.draft.sent.append(text)
            self.set_draft("")
            self.draft.typed_at = 0
            self.post_message(Submitted(text))

    def take(self, choice: Completion) -> None:
        """One that ends in a space has its argument still to come."""
        self.set_draft(choice.text)
        if not choice.text.endswith(" "):
            self.action_send()

    def put(self, text: str) -> None:
        """At the cursor, unless it is more than a message can hold."""
        from tars.memory.intake import MAX_TURN

        if len(text) > MAX_TURN:
            reason = f"That is {len(text):,} characters and the limit is {MAX_TURN:,}: `tars import` takes a long file."
            self.post_message(Refused("", reason))
        else:
            self.replace(printable(text), *self.selection, maintain_selection_offset=False)

    def set_draft(self, text: str) -> None:
        self._steps_back = 0
        self._show(text)

    def switch_to(self, draft: Draft) -> None:
        if draft is not self.draft:
            self.draft.text, self.draft = self.text, draft
            self.set_draft(draft.text)

    def follow(self) -> None:
        """A typed line break or an open code fence changes what Enter does. Lines that were only pasted do not."""
        text = self.text
        self._menu.follow(text)
        self._set_mode(enter_adds_lines=text.count(FENCE) % 2 == 1 or (self._enter_adds_lines and "\n" in text))

    def _set_mode(self, *, enter_adds_lines: bool) -> None:
        if enter_adds_lines != self._enter_adds_lines:
            self._enter_adds_lines = enter_adds_lines
            self.border_subtitle = "Enter adds a line" if enter_adds_lines else ""
            self.refresh_bindings()

    def _step_back(self, steps: int) -> None:
        if not self._steps_back:
            self._unsent = self.text
        texts = [self._unsent, *reversed(self.draft.sent)]
        self._steps_back = min(self._steps_back, len(texts))  # some may have been forgotten meanwhile
        if 0 <= self._steps_back + steps < len(texts):
            self._steps_back += steps
            self._show(texts[self._steps_back])
            self._menu.close()  # or it would take the next arrow

    def _show(self, text: str) -> None:
        self.text = text
        self.move_cursor(self.document.end)
        self.follow()
