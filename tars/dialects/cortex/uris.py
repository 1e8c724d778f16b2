"""`cortex://` URIs. They name records, and none is ever joined to a path on disk."""

from tars.errors import InputError
from tars.importers.stores.cortex_names import DEFAULT, KIND_OF_FOLDER, SCHEME
from tars.memory.intake import MAX_LABEL, mask_secrets

Place = tuple[str, ...]  # the parts of a URI's path

SESSION, USER, AGENT, RESOURCES = DIMENSIONS = ("session", "user", "agent", "resources")
TIMELINE = "timeline"
# The files that Cortex keeps about a directory, and does not list.
ABSTRACT, OVERVIEW, ABOUT_SESSION = HIDDEN = (".abstract.md", ".overview.md", ".session.json")

MAX_URI = 1000


def place_of(uri: str) -> Place:
    """The scheme may be left out, and so may the owner, as Cortex's documents do."""
    if len(uri) > MAX_URI:
        raise InputError(f"The URI is too long: keep it within {MAX_URI:,} characters.")
    path = uri.strip().removeprefix("cortex:")
    parts = tuple(check_name(part, "part of a URI") for part in path.split("/") if part)
    if parts and parts[0] not in DIMENSIONS:
        raise InputError(f"A URI starts with {SCHEME} and then one of {', '.join(DIMENSIONS)}.")
    if len(parts) > 1 and parts[0] in (USER, AGENT) and parts[1] in KIND_OF_FOLDER:
        return (parts[0], DEFAULT, *parts[1:])
    return parts


def scope_of(scope: str) -> Place:
    """A search is narrowed by a URI, a dimension or a thread's id."""
    is_uri = "/" in scope or scope in ("", *DIMENSIONS)
    return place_of(scope) if is_uri else (SESSION, check_name(scope, "thread's id"))


def is_name(text: str) -> bool:
    """Whether it can stand between two slashes and be read back the same."""
    is_plain = text.isprintable() and text == text.strip() and "/" not in text and "\\" not in text
    return is_plain and 0 < len(text) <= MAX_LABEL and text not in (".", "..")


def check_name(text: str, what: str) -> str:
    if not is_name(text) or mask_secrets(text) != text:
        raise InputError(f"A {what} needs 1 to {MAX_LABEL} printable characters, and no slash, secret or bare dots.")
    return text


def is_within(place: Place, directory: Place) -> bool:
    return place[: len(directory)] == directory
