"""A model's answer to one message: it speaks and calls tools in rounds, each of which fits its window."""

import json
from collections.abc import Callable, Sequence
from contextlib import closing

from tars.chat.prompt import Material, Prompt
from tars.chat.shapes import Audience
from tars.chat.tooling import Tooling, arguments_of
from tars.errors import ModelError
from tars.models.llm import Llm, Message, Schema, ToolsRefusedError, tokens_in
from tars.models.provider import OverflowedError
from tars.models.streaming import Completion
from tars.models.usage import Usage
from tars.recall.hits import Hit
from tars.text import clip, count_tokens

MOST_ROUNDS = 8
MOST_CALLS_AT_ONCE = 8
# Tools are offered only if this many tokens remain beside them, for memory, history and their results.
ROOM_BESIDE_TOOLS = 2000
DROPPED = "(Left out for room.)"


class Rounds:
    """What it has gathered can be read after a failure too."""

    def __init__(
        self, llm: Llm, material: Material, tooling: Tooling, audience: Audience, before_tools: Callable[[], object]
    ) -> None:
        self._llm = llm
        self._material = material
        self._tooling = tooling
        self._audience = audience
        self._before_tools = before_tools
        self._window = llm.prompt_tokens
        self._steps: list[list[Message]] = []  # each round's calls, then their results
        self._texts: list[str] = []
        self.usage = Usage()
        self.cited: dict[str, Hit] = {}
        self.shown: dict[str, str] = {}
        self.note = ""

    @property
    def answer(self) -> str:
        return "\n\n".join(self._texts)

    def run(self) -> None:
        tools = self._tooling.schemas if self._llm.may_call_tools() and self._has_room_for_tools() else []
        for rounds_left in reversed(range(MOST_ROUNDS)):
            completion, tools = self._adapting(tools)
            if self._audience.has_left:
                return
            if completion.finish_reason == "length":
                self.note = "The reply reached its limit: say “go on”, or raise max_tokens under [llm] in config.toml."
            if not (completion.calls and tools):
                break
            if not rounds_left:
                self._add(f"I stopped after {MOST_ROUNDS} rounds of tool calls without an answer: ask more narrowly.")
                return
            self._call(completion)
        if not self._texts and self._steps:
            self._add(f"I used {', '.join(dict.fromkeys(use.name for use in self._tooling.uses))}, and got no further.")
        if not self._texts:
            raise ModelError(f"{self._llm.chat_model} sent an empty reply: try again, or raise max_tokens under [llm].")

    def _adapting(self, tools: list[Schema]) -> tuple[Completion, list[Schema]]:
        """One round, tried again with less if the server will not take it. Also the tools that it did take."""
        try:
            return self._round(tools), tools
        except ToolsRefusedError:
            completion, _ = self._adapting([])
            self._llm.refuses_tools = not self._steps  # it was the tools that it refused
            return completion, []
        except OverflowedError:
            self._window //= 2
            if self._material.room(self._window) < 0:
                raise
            self.note = "The model's window is smaller than context_window under [llm] in config.toml says: lower that."
            tools = tools if self._has_room_for_tools() else []
            return self._round(tools), tools

    def _round(self, tools: list[Schema]) -> Completion:
        prompt, messages = self._messages(tools)
        self.cited |= {hit.id: hit for hit in prompt.cited}
        self.shown |= prompt.shown
        if prompt.is_clipped:
            self.note = "The model got only the start of the file: raise context_window under [llm] in config.toml."
        completion, heard = Completion(), ""
        gap = "\n\n" if self._texts else ""
        try:
            with closing(self._llm.stream(messages, tools, completion)) as fragments:
                for fragment in fragments:
                    if self._audience.has_left:
                        break
                    self._audience.tell(fragment if heard or not fragment else gap + fragment)
                    heard += fragment
        finally:
            self.usage += self._llm.usage(messages, tools, completion)
        if text := heard.strip() if self._audience.has_left else completion.text:
            self._texts.append(text)
        return completion

    def _messages(self, tools: list[Schema]) -> tuple[Prompt, list[Message]]:
        window, rules = self._window - tokens_in(tools), self._tooling.rules if tools else ""
        room = self._material.room(window, rules) * 2 // 3
        steps = _fitted(self._steps, room) if tools else []
        prompt = self._material.prompt(window - tokens_in(steps), rules)
        return prompt, [*prompt.messages, *steps]

    def _call(self, completion: Completion) -> None:
        self._before_tools()
        calls = completion.calls[:MOST_CALLS_AT_ONCE]
        echoed = [
            # Providers refuse a history with broken JSON or an odd name in it.
            {
                "id": call.id,
                "type": "function",
                "function": {
                    "name": call.name if call.name.isidentifier() and call.name.isascii() else "unknown",
                    "arguments": json.dumps(arguments_of(call) or {}),
                },
            }
            for call in calls
        ]
        step: list[Message] = [{"role": "assistant", "content": completion.text, "tool_calls": echoed}]
        for call in calls:
            result = DROPPED if self._audience.has_left else self._tooling.run(call)
            step.append({"role": "tool", "tool_call_id": call.id, "content": result})
        self._steps.append(step)

    def _add(self, text: str) -> None:
        self._audience.tell(f"\n\n{text}" if self._texts else text)
        self._texts.append(text)

    def _has_room_for_tools(self) -> bool:
        room = self._material.room(self._window - tokens_in(self._tooling.schemas), self._tooling.rules)
        files = sum(count_tokens(each.text) for each in self._material.attachments)
        return room - files >= ROOM_BESIDE_TOOLS


def _fitted(steps: Sequence[list[Message]], room: int) -> list[Message]:
    """The latest rounds that fit, with their results cut to the room that is left."""
    kept: list[Message] = []
    for asking, *results in reversed(steps):
        left = room - tokens_in([asking, *_cut(results, 0), *kept])
        if left < 0:
            break
        kept = [asking, *_cut(results, left * 3 // 4 // len(results)), *kept]  # JSON's escapes take the rest
    return kept


def _cut(results: Sequence[Message], tokens: int) -> list[Message]:
    return [{**each, "content": clip(each["content"], tokens) or DROPPED} for each in results]
