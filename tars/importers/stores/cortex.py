"""Cortex Memory's data folder: a store for each tenant, and a character for each of Cortex TARS's bots."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import msgspec
from msgspec import Struct

from tars.errors import InputError
from tars.importers.stores.cortex_files import DIMENSIONS, SYSTEM, Tenant
from tars.importers.stores.cortex_names import DEFAULT
from tars.importers.stores.found import Character, Entry, LeftOut, Store, damaged
from tars.importers.stores.reading import text_of

TENANTS, BOTS = "tenants", "bots.json"

_SIGNS = (
    "session/*/.session.json",
    "session/*/timeline/[0-9][0-9][0-9][0-9]*",
    "user/*/.memory_index.json",
    "agent/*/.memory_index.json",
    "user/*/preferences/pref_*.md",
    "user/*/memories/[0-9][0-9][0-9][0-9]-[0-9][0-9]",
)


class _Bot(Struct):
    id: str
    name: str
    system_prompt: str = ""
    access_password: str | None = None


def find(path: Path) -> Iterator[Store]:
    if not path.is_dir():
        return
    path = path.resolve() if path.name in ("", "..") else path
    for root in (path, *path.parents[:3]):
        if _is_tenant(root) and (root == path or path.relative_to(root).parts[0] in DIMENSIONS):
            name = root.name if root.parent.name == TENANTS else DEFAULT
            own = [root / each for each in DIMENSIONS] if root == path else [path]
            yield Store(SYSTEM, path, Tenant(root, name, own).read, claims=own, tenant=name)
            break
    yield from _tenants(path)


def _is_tenant(folder: Path) -> bool:
    return any((folder / each).is_dir() for each in DIMENSIONS) and any(any(folder.glob(sign)) for sign in _SIGNS)


def _tenants(data: Path) -> Iterator[Store]:
    folders = {each.name: each for each in sorted((data / TENANTS).glob("[!.]*")) if each.is_dir()}
    bots: dict[str, Character] = {}
    try:
        if (data / BOTS).is_file():
            listed = msgspec.json.decode(text_of(data / BOTS, data), type=list[_Bot])
            bots = {bot.id: Character(bot.name, bot.system_prompt, bool(bot.access_password)) for bot in listed}
    except (msgspec.MsgspecError, InputError):
        if any(map(_is_tenant, folders.values())):
            yield Store(SYSTEM, data / BOTS, lambda: [damaged(BOTS, "the bots' names and prompts cannot be read")])
    if any(bot.prompt for bot in bots.values()) or any(map(_is_tenant, folders.values())):
        for name in dict.fromkeys([*folders, *bots]):
            read = partial(_read, folders.get(name), data)
            claims = [data / TENANTS, data / BOTS]
            yield Store(SYSTEM, data / TENANTS / name, read, claims, tenant=name, character=bots.get(name))


def _read(folder: Path | None, data: Path) -> Iterator[Entry]:
    if folder and not folder.resolve().is_relative_to(data.resolve()):
        yield LeftOut(folder.name, "It is a link that leads out of the store.", is_damaged=True)
    elif folder:
        yield from Tenant(folder, folder.name, [folder / each for each in DIMENSIONS]).read()
