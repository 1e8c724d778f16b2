"""Putting a streamed reply together: its text without the reasoning, its tool calls, and what it used."""

import re
from dataclasses import dataclass
from secrets import token_hex
from typing import Any

from tars.text import printable

_TAGS = ("think", "thinking", "reasoning")
_REASONING = re.compile(rf"\A\s*<({'|'.join(_TAGS)})>.*?(?:</\1>|\Z)", re.DOTALL)
# Some chat templates write the opening tag themselves, so that only the closing one arrives.
_UNOPENED_REASONING = re.compile(r"\A(?:(?!<think>).)*?</think>", re.DOTALL)


def without_reasoning(text: str) -> str:
    return _UNOPENED_REASONING.sub("", _REASONING.sub("", text)).strip()


@dataclass
class ToolCall:
    id: str
    name: str = ""
    arguments: str = ""  # JSON, if the model wrote it well


class Completion:
    """One answer of a model's, as far as it has arrived."""

    def __init__(self) -> None:
        self.received = ""
        self.calls: list[ToolCall] = []
        self.finish_reason = ""
        self.counted: Any = None  # litellm's usage, which comes last
        self.has_begun = False
        self._open_calls: dict[int, ToolCall] = {}
        self._shown = 0

    @property
    def text(self) -> str:
        return without_reasoning(self.received)

    def add(self, chunk: Any) -> str:
        """Take in one of litellm's chunks. Returns the text that it adds."""
        self.has_begun = True
        self.counted = getattr(chunk, "usage", None) or self.counted
        for choice in chunk.choices[:1]:
            self.received += printable(choice.delta.content or "")
            self.finish_reason = choice.finish_reason or self.finish_reason
            for part in choice.delta.tool_calls or ():
                self._add_to_call(part)
        # Hold back what may still turn out to be an opening tag.
        undecided = any(f"<{tag}>".startswith(self.received.lstrip()) for tag in _TAGS)
        visible = "" if undecided else _REASONING.sub("", self.received).lstrip()
        fragment, self._shown = visible[self._shown :], len(visible)
        return fragment

    def _add_to_call(self, part: Any) -> None:
        call = self._open_calls.get(part.index)
        # Some servers number every call 0.
        if not call or (part.function.name and call.name and part.id and part.id != call.id):
            call = self._open_calls[part.index] = ToolCall(part.id or token_hex(5)[:9])
            self.calls.append(call)
        call.name = call.name or part.function.name or ""
        call.arguments += part.function.arguments or ""
