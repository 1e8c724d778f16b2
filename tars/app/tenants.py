"""Which persona an imported store goes to. Memories that their system kept apart stay apart."""

import re
from collections.abc import Sequence

from tars import personas
from tars.errors import InputError
from tars.home import Home
from tars.importers.stores.cortex_names import persona_of
from tars.importers.stores.found import Character, Store
from tars.memory.intake import mask_secrets
from tars.memory.records import derived_id
from tars.text import one_line, printable


def persona_for(home: Home, store: Store, stores: Sequence[Store], chosen: str) -> str:
    """`chosen` is the persona that the user named, if any."""
    is_alone = len({each.tenant for each in stores if each.tenant}) == 1
    if not store.tenant or (is_alone and (chosen or not store.character)):
        return chosen or personas.DEFAULT_PERSONA
    own = _name_of(home, store.character, store.tenant) if store.character else persona_of(store.tenant)
    if chosen and chosen != own:
        raise InputError("It is one tenant of several: leave out -p to give each a persona, or import its own folder.")
    return own


def create_for(home: Home, name: str, store: Store) -> None:
    if character := store.character:
        title, prompt = one_line(printable(character.name))[:60], mask_secrets(printable(character.prompt))
        personas.create_persona(home, name, title=title, prompt=prompt, description=_mark(store.tenant))
    else:
        personas.create_persona(home, name)


def _name_of(home: Home, character: Character, tenant: str) -> str:
    """Its own, unless another persona has that."""
    name = "-".join(re.findall(r"[^\W_]+", character.name.lower()))[:30] or "bot"
    is_free = name not in personas.persona_names(home) or _mark(tenant) in personas.persona_text(home, name)
    return name if is_free and not personas.is_reserved(name) else f"{name}-{derived_id(tenant)[:8]}"


def _mark(tenant: str) -> str:
    return f"From Cortex TARS ({derived_id(tenant)[:8]})"
