"""What is done to all text before it is stored: the size limits, and masking secrets."""

import json
import re
from collections.abc import Mapping
from typing import Any

from tars.errors import InputError
from tars.files import MAX_NESTING
from tars.text import one_line, printable

MAX_TURN = 100_000  # characters
MAX_MEMORY = 10_000
MAX_LABEL = 200
MAX_METADATA = 20_000  # as JSON

MASK = "[secret]"

# Keys that their issuer made recognisable.
_KEY = re.compile(
    r"""
    -----BEGIN[ A-Z]{0,20}PRIVATE\ KEY-----.*?(?:-----END[ A-Z]{0,20}PRIVATE\ KEY-----|\Z)
    | (?<![A-Za-z0-9]) (?:
        [sr]k[-_](?=[\w-]{0,60}\d)[\w-]{20,} | gh[pousr]_\w{30,} | github_pat_\w{30,} | glpat-[\w-]{20,}
        | xox[abeprs]-[\w-]{10,} | (?:AKIA|ASIA)[A-Z0-9]{16} | AIza[\w-]{30,} | hf_[A-Za-z0-9]{30,} | npm_\w{30,}
        | eyJ[\w-]{10,2000}\.[\w-]{10,4000}\.[\w-]{10,}
    )""",
    re.VERBOSE | re.DOTALL | re.ASCII,
)
# A value that is called a secret. It must hold a digit or a symbol, so that "the password is weak" stays whole.
_NAMED = re.compile(
    r"""(
        (?:password|passwd|passphrase|secret|secret[_ -]?(?:access[_ -]?)?key|api[_ -]?key|token|密码|密碼|密钥)
        ["']?\ ?(?:is\ now\ |is:?\ |[=:：是为])\ ?["']?
        | \bBearer\ (?=[!-~]{16})
    )
    (?=[!-~]{0,200}?[\d@#$%^&*_+]) (?:(?!["',;])[!-~]){6,} (?<![.)])""",
    re.VERBOSE | re.IGNORECASE,
)
_IN_ADDRESS = re.compile(r"(://[^\s:/@]{1,100}:)[^\s/@]{1,200}(?=@)")


def mask_secrets(text: str) -> str:
    text = _KEY.sub(MASK, text)
    return _IN_ADDRESS.sub(rf"\1{MASK}", _NAMED.sub(rf"\1{MASK}", text))


def accept(text: str, what: str, limit: int) -> str:
    """The text as it will be stored, or an error if it is empty or too long."""
    if len(text) > limit:
        raise InputError(f"{what} is {len(text):,} characters long and the limit is {limit:,}: shorten or split it.")
    text = mask_secrets(printable(text)).strip()
    if not text:
        raise InputError(f"{what} is empty: give it some text.")
    return text


def accept_label(text: str, what: str) -> str:
    """A name, title, tag or scope: one line, which may be empty."""
    text = one_line(printable(text))
    return accept(text, what, MAX_LABEL) if text else ""


def accept_metadata(metadata: Mapping[str, Any]) -> dict[str, Any]:
    """A writer's own fields as they will be stored: plain JSON, with no secret in it."""
    try:
        written = json.dumps(metadata, ensure_ascii=False, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise InputError("The metadata is not plain JSON: give only text, numbers, lists and objects.") from error
    if len(written) > MAX_METADATA:
        raise InputError(
            f"The metadata is {len(written):,} characters long and the limit is {MAX_METADATA:,}: shorten it."
        )
    return dict(_masked(json.loads(written)))


def _masked(value: Any, name: str = "", depth: int = 0) -> Any:
    if depth > MAX_NESTING:
        raise InputError(f"The metadata is nested more than {MAX_NESTING} deep: flatten it.")
    if isinstance(value, dict):
        return {_masked(key): _masked(each, key, depth + 1) for key, each in value.items()}
    if isinstance(value, list):
        return [_masked(each, name, depth + 1) for each in value]
    if not isinstance(value, str):
        return value
    text = mask_secrets(printable(value))
    # The field's name may be all that marks its value as a secret.
    named = _NAMED.search(f"{name}={text}")
    return MASK if named and named.start() < len(name) < named.end() else text
