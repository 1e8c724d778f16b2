"""A language model, through litellm."""

import json
import threading
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from copy import deepcopy
from functools import partial
from typing import Any, Literal, NotRequired, TypedDict

from msgspec.structs import replace

from tars.config import LlmConfig
from tars.errors import ModelError
from tars.models.provider import Endpoint, import_litellm, is_overflow, provider_of
from tars.models.streaming import Completion, without_reasoning
from tars.models.usage import Usage
from tars.text import count_tokens

# Four bytes to a token is an average, so prompts keep this far inside the window.
PROMPT_SHARE = 0.8

Schema = dict[str, Any]


class Message(TypedDict):
    role: Literal["system", "user", "assistant", "tool"]
    content: str
    tool_calls: NotRequired[list[Schema]]
    tool_call_id: NotRequired[str]


class ToolsRefusedError(ModelError):
    """The server may not take tools, so the same request is worth trying without them."""


def tokens_in(parts: Sequence[Message | Schema]) -> int:
    """Of messages or tool schemas."""
    return count_tokens(json.dumps(parts, ensure_ascii=False, separators=(",", ":"))) if parts else 0


def with_model(config: LlmConfig, model: str) -> LlmConfig:
    """The settings for a persona's own model. The address and the key go only to the provider they were given for."""
    usual = config.model or config.extraction_model
    if not model:
        return config
    if model == usual or provider_of(model) == provider_of(usual) != "":
        return replace(config, model=model)
    return replace(config, model=model, api_base="", api_key="")


class _Precedence:
    """Chat replies go ahead of background calls."""

    def __init__(self) -> None:
        self._replying = 0
        self._idle = threading.Condition()

    @contextmanager
    def replying(self) -> Iterator[None]:
        with self._idle:
            self._replying += 1
        try:
            yield
        finally:
            with self._idle:
                self._replying -= 1
                self._idle.notify_all()

    def wait(self) -> None:
        with self._idle:
            self._idle.wait_for(lambda: not self._replying)


class Llm:
    def __init__(self, config: LlmConfig, precedence: _Precedence | None = None) -> None:
        self._config = config
        self.chat_model = config.model
        self.extraction_model = config.extraction_model or config.model
        self.reply_tokens = min(config.max_tokens, config.context_window // 3)
        self.prompt_tokens = int((config.context_window - self.reply_tokens) * PROMPT_SHARE)
        self._precedence = precedence or _Precedence()
        self._others: dict[str, Llm] = {}
        # What the server has turned out not to take.
        self.refuses_tools = False
        self._takes_schemas = True
        self._counts_streams = True

    def for_persona(self, model: str) -> "Llm":
        """The one that chats for a persona whose file names this model, or none."""
        if model in ("", self.chat_model):
            return self
        return self._others.setdefault(model, Llm(with_model(self._config, model), self._precedence))

    def may_call_tools(self) -> bool:
        """A model that litellm does not list, as with most local ones, is tried until its server refuses."""
        listed = self._endpoint(self.chat_model).listing()
        # For "ollama/", litellm imitates tools by forcing every reply into JSON.
        if self.refuses_tools or self.chat_model.startswith("ollama/"):
            return False
        return not listed or bool(listed.get("supports_function_calling"))

    def stream(
        self, messages: Sequence[Message], tools: Sequence[Schema], into: Completion
    ) -> Generator[str, None, None]:
        """A chat reply in fragments, also empty ones, so that the caller can give up on long reasoning."""
        endpoint = self._endpoint(self.chat_model)
        with self._precedence.replying(), endpoint.calling() as arguments:
            # A copy, since litellm rewrites schemas in place for some providers.
            arguments |= self._options(endpoint, self._config.temperature) | (
                {"tools": deepcopy(tools)} if tools else {}
            )
            try:
                with closing(self._open_stream(messages, arguments)) as chunks:
                    yield from map(into.add, chunks)
                    # litellm notices this in OpenAI's protocol only.
                    if endpoint.is_ollama and not chunks.received_finish_reason:
                        raise ConnectionError("the stream ended early")
            except Exception as error:
                if into.received or into.calls:
                    raise ModelError(f"{endpoint.model} broke off in the middle of its reply: try again.") from error
                if tools and _may_be_about_tools(error):
                    raise ToolsRefusedError(f"{endpoint.model} does not take tools: try again.") from error
                raise

    def usage(self, messages: Sequence[Message], tools: Sequence[Schema], completion: Completion) -> Usage:
        """As the provider counted, or estimated if the reply was cut short."""
        if not completion.has_begun:
            return Usage()
        if counted := completion.counted:
            prompt, written = counted.prompt_tokens, counted.completion_tokens
        else:
            prompt, written = tokens_in([*messages, *tools]), count_tokens(completion.received)
        return Usage(prompt, written, self._endpoint(self.chat_model).cost(prompt, written, counted))

    def complete(self, messages: Sequence[Message], schema: dict[str, Any] | None = None) -> str:
        """A background call, which lets chat replies go first. A provider that can will hold the answer to `schema`."""
        self._precedence.wait()
        endpoint, litellm = self._endpoint(self.extraction_model), import_litellm()
        with endpoint.calling() as arguments:
            ask = partial(litellm.completion, messages=list(messages), **arguments, **self._options(endpoint, 0))
            response = None
            if schema and self._takes_schemas:
                with suppress(litellm.BadRequestError):
                    response = ask(
                        response_format={"type": "json_schema", "json_schema": {"name": "notes", "schema": schema}}
                    )
            if response is None:
                response = ask()
                self._takes_schemas &= schema is None  # it was the schema that it refused
            if schema and response.choices[0].finish_reason == "length":
                raise ModelError(f"{endpoint.model}'s notes were cut off: raise max_tokens under [llm] in config.toml.")
            return without_reasoning(response.choices[0].message.content or "")

    def _open_stream(self, messages: Sequence[Message], arguments: dict[str, Any]) -> Any:
        ask = partial(import_litellm().completion, messages=list(messages), stream=True, **arguments)
        if self._counts_streams:
            try:
                return ask(stream_options={"include_usage": True})
            except Exception as error:
                if "stream_options" not in str(error):
                    raise
                self._counts_streams = False
        return ask()

    def _endpoint(self, model: str) -> Endpoint:
        return Endpoint("llm", model, self._config.api_base, self._config.api_key)

    def _options(self, endpoint: Endpoint, temperature: float) -> dict[str, Any]:
        options = {"temperature": temperature, "max_tokens": self.reply_tokens, "timeout": self._config.timeout}
        # Ollama cuts a prompt to its own small default without a word.
        return options | {"num_ctx": self._config.context_window} if endpoint.is_ollama else options


def _may_be_about_tools(error: Exception) -> bool:
    """Servers refuse them in all manner of words and statuses."""
    if is_overflow(error) or getattr(error, "status_code", None) == 429:
        return False
    return getattr(error, "status_code", None) in (400, 422) or "tool" in str(error).lower()
