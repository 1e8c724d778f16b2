"""What Cortex Memory's names are in TARS. Its importer and its dialect both follow this, so old URIs keep working.

tenant                            a persona: `persona_of`
session/THREAD                    a chat; its ref is THREAD, and its metadata has user_id and agent_id
session/THREAD/timeline/…/X.md    a turn; its ref is "timeline/…/X.md", and `voice_of` says who spoke
user/… and agent/…                a memory of the kind `kind_of`; its ref is its `uri`, and its title the heading
any other file                    a document; its ref is its `uri`
"""

import re
from collections.abc import Sequence

from tars.errors import InputError
from tars.memory.records import Kind, Role, derived_id
from tars.personas import DEFAULT_PERSONA, is_reserved

SCHEME = "cortex://"
DEFAULT = "default"  # the tenant, thread, user and agent of a client that names none
SYSTEM = "System"

KIND_OF_FOLDER: dict[str, Kind] = {
    "preferences": "preference",
    "personal_info": "fact",
    "entities": "fact",
    "events": "event",
    "work_history": "fact",
    "relationships": "fact",
    "goals": "fact",
    "memories": "fact",
    "cases": "lesson",
}


def uri(parts: Sequence[str]) -> str:
    """From the parts of a path below the tenant's folder."""
    return SCHEME + "/".join(parts)


def kind_of(parts: Sequence[str]) -> Kind:
    """Of a file under user/ or agent/. MemClaw's user/preferences.md counts as being in that folder."""
    names = (part.removesuffix(".md") for part in parts[1:3])
    return next((KIND_OF_FOLDER[name] for name in names if name in KIND_OF_FOLDER), "fact")


def voice_of(role: str, user: str) -> tuple[str, Role]:
    """A message's speaker and role. A system message is no more evidence about the user than a reply is."""
    speaker = {"assistant": "Assistant", "system": SYSTEM}.get(role.lower())
    return (speaker, "assistant") if speaker else (user, "user")


def persona_of(tenant: str) -> str:
    """The id in lower case. One that cannot be a persona's name gets a digest, so that no two share a memory."""
    if not re.fullmatch(r"\w[\w.@:+ -]{0,199}", tenant):
        raise InputError("A tenant's id has up to 200 letters, digits, spaces and _.@:+-, and starts with no symbol.")
    name = tenant.lower()
    if re.fullmatch(r"[^\W_][\w-]{0,39}", name) and not is_reserved(name):
        return DEFAULT_PERSONA if name == DEFAULT else name
    return "-".join([*re.findall(r"[a-z0-9]+", name[:30]), derived_id(name)[:8]])
