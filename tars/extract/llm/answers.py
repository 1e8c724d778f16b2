"""Reading a model's answer: the JSON in it, and the quotes that it claims."""

import json
import re
from contextlib import suppress
from typing import Any

from tars.errors import ModelError

SHORTEST_QUOTE = 4  # letters and digits
MOST_PLACES_TRIED = 200


def json_in(answer: str, key: str) -> Any:
    """The value of `key` in the first JSON object that has it, whatever prose or code fence is around that."""
    decoder = json.JSONDecoder(strict=False)
    for opening in list(re.finditer(r"\{", answer))[:MOST_PLACES_TRIED]:
        with suppress(json.JSONDecodeError, RecursionError):
            found, _ = decoder.raw_decode(answer, opening.start())
            if key in found:
                return found[key]
    raise ModelError("The model's notes were not the JSON that was asked for, so the local extractor's notes stand.")


def find_quote(quote: str, text: str) -> tuple[int, int] | None:
    """Where the quote stands in the text. Case, spacing and punctuation may differ; no word may."""
    letters = [(char.lower()[0], at) for at, char in enumerate(text) if char.isalnum()]
    wanted = "".join(char.lower()[0] for char in quote if char.isalnum())
    start = "".join(char for char, _ in letters).find(wanted)
    if start < 0 or not wanted or len(wanted) < min(SHORTEST_QUOTE, len(letters)):
        return None
    return letters[start][1], letters[start + len(wanted) - 1][1] + 1
