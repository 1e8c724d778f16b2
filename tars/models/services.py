"""The places that serve chat models, what each has on offer, and whether a model answers."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from msgspec.structs import replace

from tars.config import LlmConfig, expand
from tars.errors import InputError, ModelError
from tars.models.llm import Llm

SECONDS_TO_LIST = 10
_NOT_FOR_CHAT = re.compile(r"embed|whisper|tts|dall-e|moderation|rerank|transcribe", re.IGNORECASE)


class Service(NamedTuple):
    title: str
    prefix: str  # of its models' names in litellm
    address: str
    variable: str = ""  # where a hosted provider's key usually is

    @property
    def is_hosted(self) -> bool:
        """Then litellm knows its address, and it needs a key."""
        return bool(self.variable)


OLLAMA = Service("Ollama", "ollama_chat", "http://127.0.0.1:11434")
LM_STUDIO = Service("LM Studio", "openai", "http://127.0.0.1:1234/v1")
OTHER = Service("Another server", "openai", "")
SERVICES = (
    OLLAMA,
    LM_STUDIO,
    Service("Anthropic", "anthropic", "https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    Service("OpenAI", "openai", "https://api.openai.com/v1", "OPENAI_API_KEY"),
    Service("Gemini", "gemini", "https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    Service("Mistral", "mistral", "https://api.mistral.ai/v1", "MISTRAL_API_KEY"),
    Service("Groq", "groq", "https://api.groq.com/openai/v1", "GROQ_API_KEY"),
    Service("OpenRouter", "openrouter", "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    OTHER,
)


class Connection(NamedTuple):
    service: Service
    address: str
    key: str = ""  # the key itself, or where it is, as config.toml would say that

    def models(self) -> list[str]:
        import httpx

        is_ollama = self.service == OLLAMA
        who = f"{self.service.title if self.service != OTHER else 'the server'} at {urlsplit(self.address).netloc}"
        path, rows, field = ("/api/tags", "models", "name") if is_ollama else ("/models", "data", "id")
        try:
            response = httpx.get(self.address + path, headers=self._headers(), timeout=SECONDS_TO_LIST)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            fix = "check the network" if self.service.is_hosted else "start it, or check the address"
            fix = "run `ollama serve`, or check the address" if is_ollama else fix
            raise ModelError(f"Cannot reach {who}: {fix}.") from error
        if response.status_code in (401, 403):
            raise ModelError(f"The API key was refused by {who}: check it.")
        try:
            names = {row[field].removeprefix("models/") for row in response.json()[rows] or []}
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            hint = "" if is_ollama or self.service.is_hosted else ", which usually ends in /v1"
            reason = f"No list of models came from {who} (HTTP {response.status_code})"
            raise ModelError(f"{reason}: check the address{hint}.") from error
        return sorted(name for name in names if not _NOT_FOR_CHAT.search(name))

    def settings(self, model: str) -> dict[str, str]:
        """What [llm] needs to reach one of its models."""
        base = "" if self.service.is_hosted else self.address
        return {"model": f"{self.service.prefix}/{model}", "api_base": base, "api_key": self.key}

    def test(self, model: str, config: LlmConfig) -> None:
        """Ask it for a word, the way that TARS will."""
        llm = Llm(replace(config, extraction_model="", **self.settings(model)))
        llm.complete([{"role": "user", "content": "Reply with the one word: ready"}])

    def _headers(self) -> dict[str, str]:
        key = expand(self.key, "llm.api_key").strip()
        if not re.fullmatch(r"[!-~]*", key):
            raise InputError("That API key has spaces or unusual characters in it: paste it again.")
        if self.service.prefix == "anthropic":
            return {"x-api-key": key, "anthropic-version": "2023-06-01"}
        return {"Authorization": f"Bearer {key}"} if key else {}


def read_address(text: str) -> str:
    address = (text if "://" in text else f"http://{text}").rstrip("/")
    if not re.fullmatch(r"https?://(?:[\w.-]+|\[[0-9a-fA-F:]+\])(?::\d{1,5})?(?:/[^\s?#]*)?", address):
        raise InputError("Give an address such as http://127.0.0.1:8080/v1, with no password in it.")
    return address
