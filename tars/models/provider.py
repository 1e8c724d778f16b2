"""Importing litellm quietly, and saying in one sentence why a call through it failed."""

import logging
import math
import os
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from functools import cache
from typing import Any

from tars.config import expand
from tars.errors import ModelError, RateLimitedError, TarsError
from tars.text import clip, one_line, printable


@cache
def import_litellm() -> Any:
    # Else importing it fetches a price list and reads a stray .env file.
    os.environ.update(LITELLM_OFFLINE_MODE="true", LITELLM_LOCAL_MODEL_COST_MAP="True", LITELLM_MODE="PRODUCTION")
    import litellm

    litellm.suppress_debug_info = True
    litellm.DEFAULT_MAX_RETRIES = 0  # for embeddings it takes max_retries=0 as not given, and sleeps for minutes
    litellm.drop_params = True  # such as a temperature that a reasoning model refuses
    litellm.disable_hf_tokenizer_download = True  # to count a stream that its server did not
    logging.getLogger("LiteLLM").disabled = True
    return litellm


def provider_of(model: str) -> str:
    """Empty for a bare name, such as "gpt-4o"."""
    return model.partition("/")[0].removesuffix("_chat") if "/" in model else ""


def is_overflow(error: Exception) -> bool:
    """litellm knows the large providers' words for it, and not those of every local server."""
    is_known = isinstance(error, import_litellm().ContextWindowExceededError)
    return is_known or bool(re.search(r"context[ _](length|size|window)", str(error), re.I))


def seconds_asked(error: Exception) -> int:
    """By the header Retry-After, which holds a number or a date."""
    asked = str((getattr(error, "litellm_response_headers", None) or {}).get("retry-after", ""))
    with suppress(ValueError, OverflowError):
        return max(math.ceil(float(asked)), 0)
    with suppress(ValueError, OverflowError):
        return max(math.ceil(parsedate_to_datetime(asked).timestamp() - time.time()), 0)
    return 0


class OverflowedError(ModelError):
    """The model's window is smaller than the settings say."""


class Endpoint:
    """One model at one provider, as a section of config.toml gives it."""

    def __init__(self, section: str, model: str, api_base: str, api_key: str) -> None:
        self.model = model
        self._section = section
        self._api_base = api_base
        self._api_key = api_key

    @property
    def is_ollama(self) -> bool:
        return self.model.startswith(("ollama/", "ollama_chat/"))

    def listing(self) -> dict[str, Any]:
        """What litellm's bundled list says of the model. Its own look-ups may ask a server."""
        known = import_litellm().model_cost
        provider, _, name = self.model.partition("/")
        bare = known.get(name, {})
        return dict(known.get(self.model) or (bare if bare.get("litellm_provider") == provider else {}))

    def cost(self, prompt: int, completion: int, counted: Any) -> float | None:
        """In dollars. litellm's count, if there is one, also tells which tokens were cached."""
        if not self.listing().get("input_cost_per_token"):
            return None
        return float(sum(import_litellm().cost_per_token(self.model, prompt, completion, usage_object=counted)))

    @contextmanager
    def calling(self) -> Iterator[dict[str, Any]]:
        """Gives the arguments that reach this endpoint, and turns a failure inside into a ModelError."""
        base = expand(self._api_base, f"{self._section}.api_base")
        key = expand(self._api_key, f"{self._section}.api_key")
        # A local server that speaks OpenAI's protocol needs no key, but the client insists on one.
        placeholder = "none" if base and self.model.startswith("openai/") else None
        try:
            yield {"model": self.model, "api_base": base or None, "api_key": key or placeholder, "max_retries": 0}
        except TarsError:
            raise
        except Exception as error:
            detail = str(error).replace(key, "…") if len(key) > 4 else str(error)
            who = f"{self.model} at {re.sub(r'//[^/]*@', '//', base)}" if base else self.model
            raise self._failure(error, detail, who) from error

    def _failure(self, error: Exception, detail: str, who: str) -> ModelError:
        seconds = seconds_asked(error)
        wait = f"wait {seconds:,} s" if seconds else "wait a little"
        if is_overflow(error):
            fix = "lower context_window under [llm]" if self._section == "llm" else "choose another under [embedding]"
            return OverflowedError(f"The prompt is too long for {who}: {fix} in config.toml.")
        if getattr(error, "status_code", None) == 429:
            return RateLimitedError(f"{who} is over its rate limit or quota: {wait}, or check the account.", seconds)
        if seconds:
            return RateLimitedError(f"{who} is busy: {wait}.", seconds)
        if explained := self._explain(error, detail, who):
            return ModelError(explained)
        # A provider's own complaint may repeat the prompt.
        reason = clip(one_line(printable(re.sub(r"litellm\.\w+: ", "", detail.partition("\n")[0]))), 40).rstrip(".")
        fix = f"try again, or check [{self._section}] in config.toml."
        return ModelError(f"{who} failed ({reason}): {fix}", for_logs=f"{who} failed ({type(error).__name__}): {fix}")

    def _explain(self, error: Exception, detail: str, who: str) -> str | None:
        litellm, section = import_litellm(), f"[{self._section}]"
        status = getattr(error, "status_code", None)
        if isinstance(error, litellm.Timeout):
            fix = "raise timeout under [llm]" if self._section == "llm" else f"check {section}"
            return f"{who} did not answer in time: try again, or {fix} in config.toml."
        if status in (401, 403) or re.search(r"api.?key|credentials", detail, re.I):
            return f"{who} refused the API key, or got none: check api_key under {section} in config.toml."
        if status == 404 or re.search(r"model .* not found", detail):
            fix = f"run `ollama pull {self.model.partition('/')[2]}`" if self.is_ollama else f"check {section}"
            return f"{who} is not a model that the provider has: {fix}."
        if "LLM Provider NOT provided" in detail:
            return f'{self.model} names no provider: under {section}, write it like "ollama_chat/llama3.2".'
        if re.search(r"connection (error|refused)|cannot connect|name or service|name resolution", detail, re.I):
            fix = "start it with `ollama serve`" if self.is_ollama else "start the server"
            return f"Cannot reach {who}: {fix}, or check api_base under {section} in config.toml."
        return None
