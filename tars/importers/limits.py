"""How much a file may hold. Sizes are checked before anything is read or unpacked."""

from tars.errors import InputError

MAX_TEXT_MEGABYTES = 20  # a day of talk is under one
MAX_JSON_MEGABYTES = 500  # years of chats
MAX_WORD_MEGABYTES = 200  # unpacked, with its pictures
MAX_TURNS = 200_000  # in one episode
MAX_LINES = 5 * MAX_TURNS  # of text that is not JSON. A caption takes four or five
MAX_MATTER = 1_000_000  # characters of front matter, where Ombre-Brain keeps a bucket's comments
MAX_ALIASES = 8  # in front matter


def check_size(size: int, megabytes: int, verb: str = "is") -> None:
    if size > megabytes * 10**6:
        raise InputError(f"It {verb} {size / 10**6:,.1f} MB, and the limit for its kind is {megabytes} MB: split it.")


def check_turns(count: int) -> None:
    if count > MAX_TURNS:
        raise InputError(f"It has more than {MAX_TURNS:,} turns in one episode, which is the limit: split it.")


def check_lines(text: str) -> None:
    if (count := text.count("\n")) > MAX_LINES:
        raise InputError(f"It has {count:,} lines, and the limit is {MAX_LINES:,}: split it.")
