"""Checking [keys]. A line that cannot be obeyed is left out with a reason, and the rest still hold."""

import difflib
import pkgutil
import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import NamedTuple

from textual.binding import Binding
from textual.dom import DOMNode
from textual.keys import Keys, key_to_character
from textual.widgets import TextArea

from tars.tui.actions import ACTIONS, key_name

_KEY = re.compile(r"((?:(?:alt|ctrl|shift|super)\+)*)(.+)")
_NAMED = {key.value for key in Keys if "+" not in key.value}
_SPELLINGS = {"esc": "escape", "del": "delete", "pgup": "pageup", "pgdn": "pagedown", "return": "enter"}
# Most terminals send these as another key.
_DISGUISED = {"ctrl+h": "Backspace", "ctrl+i": "Tab", "ctrl+m": "Enter", "alt+b": "Ctrl+Left", "alt+f": "Ctrl+Right"}
_PROMPT_KEYS = {each.key for each in Binding.make_bindings(TextArea.BINDINGS) if not re.fullmatch(r"f\d", each.key)}
_PROMPT_KEYS |= {"enter", "shift+enter", "ctrl+j", "tab", "ctrl+p", "alt+up", "alt+down", "ctrl+home", "ctrl+end"}

# The keys of each binding id, for bindings that are in force together.
Group = dict[str, set[str]]


class Keymap(NamedTuple):
    keys: dict[str, str]
    problems: list[str]


def read_keymap(wanted: Mapping[str, str]) -> Keymap:
    """A name that is not an action's has every screen imported to look for it, which blocks."""
    groups = [{name: set(action.key.split(",")) for name, action in ACTIONS.items()}]
    if wanted.keys() - ACTIONS.keys():
        groups += _groups_of_screens()
    known = {name for group in groups for name in group}
    keys: dict[str, list[str]] = {}
    problems = []
    for name, text in wanted.items():
        try:
            if name not in known:
                guess = "".join(f", such as {each}" for each in difflib.get_close_matches(name, known, 1))
                raise ValueError(f"there is no such action; help lists the names{guess}")
            keys[name] = [_read_key(each, is_for_chat=name in ACTIONS) for each in text.split(",")]
        except ValueError as error:
            problems.append(f"[keys] {name[:40]} is ignored: {error}.")
    while clash := next(_clashes(keys, groups), None):  # giving one its own key back can make another clash
        name, other, key = clash
        del keys[name]
        problems.append(f"[keys] {name} is ignored: {key_name(key)} is taken by {other}; give that another key too.")
    keymap = {name: ",".join(each) for name, each in keys.items()}
    return Keymap(_companions(keymap) | keymap, problems)


def _read_key(text: str, *, is_for_chat: bool) -> str:
    text = text.strip()
    match = _KEY.fullmatch(text if len(text) == 1 else text.lower())  # a capital alone is a key of its own
    base = _SPELLINGS.get(match[2], match[2]) if match else ""
    if not match or not (len(base) == 1 or base in _NAMED or key_to_character(base)):
        raise ValueError(f'{text[:40]!r} is not a key; write it like "ctrl+f", "alt+n" or "f10"')
    base = next(iter(Binding.make_bindings([(base, "")]))).key  # which spells out "?" and the like
    key = "+".join([*sorted(set(match[1].split("+")) - {""}), base])
    if key in _DISGUISED:
        raise ValueError(f"terminals send {key_name(key)} as {_DISGUISED[key]}; choose another key")
    if is_for_chat and (key in _PROMPT_KEYS or (match[1] in ("", "shift+") and _is_typed(base))):
        raise ValueError(f"the prompt needs {key_name(key)}; choose another key")
    return key


def _is_typed(key: str) -> bool:
    return (key_to_character(key) or "\0").isprintable()


def _clashes(keys: dict[str, list[str]], groups: list[Group]) -> Iterator[tuple[str, str, str]]:
    """Two that share a key by default, as pause and resume do, never apply at once."""
    for name in reversed(keys):
        for group in (group for group in groups if name in group):
            for other, default in group.items():
                if not default & group[name]:
                    yield from ((name, other, key) for key in keys[name] if key in keys.get(other, default))


def _companions(keymap: dict[str, str]) -> dict[str, str]:
    """Textual unbinds all that shared a moved key, unless they are in the map too. And help is one key everywhere."""
    moved = {ACTIONS[name].key for name in keymap if name in ACTIONS}
    stay = {name: action.key for name, action in ACTIONS.items() if action.key in moved}
    return stay | ({"page.help": keymap["help"]} if "help" in keymap else {})


def _groups_of_screens() -> Iterator[Group]:
    package = import_module("tars.tui")
    for module in pkgutil.walk_packages(package.__path__, "tars.tui."):
        for each in vars(import_module(module.name)).values():
            if isinstance(each, type) and issubclass(each, DOMNode) and each.__module__ == module.name:
                group: Group = {}
                for base in each.__mro__:
                    for binding in Binding.make_bindings(vars(base).get("BINDINGS", [])):
                        if binding.id:
                            group.setdefault(binding.id, set()).add(binding.key)
                yield group
