"""What litellm really does when a provider fails."""

import time
from email.utils import formatdate

import pytest

from tars.errors import ModelError, RateLimitedError
from tars.models.embedder import remote_embedder
from tars.models.streaming import Completion

HELLO = [{"role": "user", "content": "Hello"}]


@pytest.fixture
def tars(open_tars, provider, no_models):
    return open_tars(provider.settings(f'[embedding]\nmodel = "openai/test"\napi_base = "{provider.address}/v1"'))


@pytest.mark.parametrize(
    ("status", "retry_after", "seconds"), [(429, "90", 90), (429, "a date", 3600), (429, "inf", 0), (503, "1.5", 2)]
)
def test_a_rate_limit_is_named_at_once_and_never_retried_unseen(tars, provider, status, retry_after, seconds):
    llm, embedder = tars.shelf.llm, remote_embedder(tars.config.embedding)
    provider.status, provider.failure = status, "Rate limit reached for this API key and its tools"
    tools = [{"type": "function", "function": {"name": "recall"}}] * (status == 429)
    for call in (
        lambda: list(llm.stream(HELLO, tools, Completion())),
        lambda: llm.complete(HELLO),
        lambda: embedder.embed(["bees"]),
    ):
        date = formatdate(time.time() + seconds, usegmt=True)
        provider.headers = {"Retry-After": retry_after.replace("a date", date)}
        with pytest.raises(RateLimitedError, match=": wait") as failure:
            call()
        assert failure.value.seconds == pytest.approx(seconds, rel=0.02)
    assert len(provider.requests) == 3


def test_a_rate_limit_puts_off_every_job_of_the_model(open_tars, provider, no_models):
    companion = open_tars(provider.settings()).open("tars")
    for text in ("I live in Tartu", "My sister Ines keeps bees"):
        companion.chat().ask(text)
        companion.chat().clear()
    provider.status, provider.headers = 429, {"Retry-After": "3600"}
    companion.settle()
    companion.settle()
    assert len(provider.background_calls) == 1
    assert min(each.not_before for each in companion.space.jobs.backlog()) > time.time() + 3000


def test_an_answer_that_is_not_whole_is_refused(tars, provider):
    provider.finish_reason, provider.most_vectors = "length", 1
    with pytest.raises(ModelError, match="raise max_tokens"):
        tars.shelf.llm.complete(HELLO, {"type": "object"})
    with pytest.raises(ModelError, match="1 vectors came for 2 texts"):
        remote_embedder(tars.config.embedding).embed(["bees", "honey"])
