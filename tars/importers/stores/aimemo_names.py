"""What aimemo's names are in TARS, for its importer and its dialect alike."""

import re

DEFAULT_TYPE = "concept"


def scope_of(context: str) -> str:
    """Spelled as in the name of aimemo's file, but that letters outside ASCII are kept, and so kept apart."""
    scope = re.sub(r"[\W_]", "-", context.strip().lower())
    return "" if scope == "default" else scope
