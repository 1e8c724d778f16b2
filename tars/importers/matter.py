"""The YAML at the head of a Markdown file."""

from typing import Any

import yaml

from tars.errors import InputError
from tars.files import MAX_NESTING
from tars.importers.limits import MAX_ALIASES, MAX_MATTER


def parse_matter(text: str) -> Any:
    """Every value is text, a list or a mapping, so that the tag `no` and the id 12e4… stay what they are."""
    if len(text) > MAX_MATTER:
        raise InputError(f"Its front matter is over {MAX_MATTER:,} characters long: shorten it.")
    try:
        _check_shape(text)
        return yaml.load(text, yaml.CBaseLoader)
    except yaml.YAMLError as error:
        raise InputError("Its front matter does not parse as YAML: correct it.") from error


def _check_shape(text: str) -> None:
    """Before any value is built, since aliases can stand for more than memory holds."""
    depth = aliases = 0
    for event in yaml.parse(text, yaml.CBaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        aliases += isinstance(event, yaml.AliasEvent)
        if depth > MAX_NESTING:
            raise InputError(f"Its front matter is nested more than {MAX_NESTING} deep: flatten it.")
        if aliases > MAX_ALIASES:
            raise InputError(f"Its front matter has more than {MAX_ALIASES} aliases: write them out.")
