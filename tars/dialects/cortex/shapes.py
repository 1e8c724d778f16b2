"""The objects in Cortex's replies, which its tools and its REST API share."""

from datetime import datetime
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType

USUAL_MIN_SCORE = 0.6  # where Cortex's clients draw the line between relevant and not

Layer = Literal["L0", "L1", "L2"]
Layers = Annotated[tuple[str, ...], Meta(description="L0 is a snippet, L1 an overview, L2 the whole text")]
Command = Literal["prune", "reindex", "ensure-all"]
Limit = Annotated[int, Meta(ge=0)]
Uri = Annotated[
    str, Meta(description="Such as cortex://user/default/preferences", examples=["cortex://session/default"])
]
Scope = Annotated[str, Meta(description="A thread's id or a cortex:// URI; by default, everything")]


class Session(Struct):
    thread_id: str
    status: Literal["Active", "Closed"]
    message_count: int
    created_at: datetime
    updated_at: datetime


class Closed(Struct):
    thread_id: str
    status: str
    user_id: str
    agent_id: str
    waited_ms: int
    user_index_exists: bool
    user_memory_count: int
    session_summary_exists: bool
    session_summary_memory_count: int
    vector_sync_confirmed: bool
    timeline_abstract_exists: bool
    timeline_overview_exists: bool


class Hit(Struct):
    uri: str
    score: float
    snippet: str
    source: str  # the dimension that it is in
    layers: list[Layer]
    overview: str | UnsetType = UNSET
    content: str | UnsetType = UNSET


class Visited(Struct):
    uri: str
    relevance_score: float
    abstract_text: str


class Explored(Struct):
    query: str
    exploration_path: list[Visited]
    matches: list[Hit]
    total_explored: int
    total_matches: int


class Entry(Struct):
    uri: str
    name: str
    is_directory: bool
    size: int
    modified: datetime
    abstract_text: str | UnsetType = UNSET


class Listing(Struct):
    uri: str
    total: int
    entries: list[Entry]


class Text(Struct):
    uri: str
    content: str
    layer: Layer
    token_count: int


class Summarised(Struct):
    message: str
    total: int
    generated: int
    failed: int


class Indexed(Struct):
    message: str
    total_files: int
    indexed_files: int
    skipped_files: int
    error_files: int
