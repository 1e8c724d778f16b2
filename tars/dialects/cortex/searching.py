"""Recall, answered with files and on Cortex's scale of scores."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from tars.dialects.base import Context
from tars.dialects.cortex import threads
from tars.dialects.cortex.files import File, document_file, document_place, memory_file, message_file, thread_of
from tars.dialects.cortex.shapes import USUAL_MIN_SCORE, Explored, Hit, Visited
from tars.dialects.cortex.tree import Tree
from tars.dialects.cortex.uris import OVERVIEW, RESOURCES, SESSION, TIMELINE, Place, is_within, scope_of
from tars.errors import InputError
from tars.importers.stores.cortex_names import uri
from tars.memory.records import Episode, Memory, Turn
from tars.memory.space import Space
from tars.recall import hits
from tars.recall.entries import Filter, load
from tars.recall.search import MAX_LIMIT, Recall
from tars.text import clip

FAIR_GUESS = hits.RELEVANT / 2
SNIPPET_TOKENS = 200
EXPLORED_MATCHES = 20
# How many more hits are asked for than wanted, since some will turn out to be elsewhere.
SPARE, SPARE_IN_A_DIRECTORY = 20, 200


class _Found(NamedTuple):
    file: File  # with only the words that matched
    score: float


def search(
    context: Context, query: str, scope: str, limit: int, min_score: float, layers: Collection[str]
) -> list[Hit]:
    tree = Tree(context.space)
    return [
        _hit(context.space, tree, each, layers) for each in _find(context, query, scope_of(scope), limit, min_score)
    ]


def explore(context: Context, query: str, start: str, layers: Collection[str]) -> Explored:
    """The path is the directories that hold a match, each scored as its best one."""
    tree, top = Tree(context.space), scope_of(start)
    found = _find(context, query, top, EXPLORED_MATCHES, USUAL_MIN_SCORE)
    scores: dict[Place, float] = {}
    for file, score in found:
        for depth in range(max(len(top), 1), len(file.place)):
            scores.setdefault(file.place[:depth], score)
    path = [Visited(uri(place), score, tree.summary(place, "L0")) for place, score in scores.items()]
    return Explored(query, path, [_hit(context.space, tree, each, layers) for each in found], len(path), len(found))


def _on_their_scale(ranked: list[hits.Hit]) -> list[hits.Hit]:
    """Best first, and stretched so that the line below which TARS calls a hit weak falls on theirs.

    Their clients drop what TARS's would be shown as a weak match, so a fair guess passes when there is nothing better.
    """
    ranked = sorted(ranked, key=lambda hit: -hit.score)
    line = min(max(ranked[0].score if ranked else 0, FAIR_GUESS), hits.RELEVANT)
    scores = np.interp([hit.score for hit in ranked], [0, line, 1], [0, USUAL_MIN_SCORE, 1])
    return [replace(hit, score=round(float(score), 4)) for hit, score in zip(ranked, scores, strict=True)]


def _find(context: Context, query: str, scope: Place, limit: int, min_score: float) -> list[_Found]:
    if not query.strip():
        raise InputError("The query is empty: say what to look for.")
    space, tars = context.space, context.tars
    # Without the personas that this one may read: their records have no URI here.
    recall = Recall(context.companion.source, list, tars.shelf.reranker, tars.config)
    is_narrow = scope[:1] == (RESOURCES,) or len(scope) > 2
    asked = min(limit + (SPARE_IN_A_DIRECTORY if is_narrow else SPARE), MAX_LIMIT)
    ranked = [
        hit
        for only in _filters(space, scope)
        for hit in recall.search(query, only, limit=asked, budget=1, patience=context.tools.patience).hits
        if hit.status != "archived"
    ]
    best: dict[Place, _Found] = {}
    for found in _as_files(space, [hit for hit in _on_their_scale(ranked) if hit.score >= min_score]):
        if is_within(found.file.place, scope):
            best.setdefault(found.file.place, found)
    kept = list(best.values())[:limit]
    context.tools.count_use(file.record.id for file, _ in kept[:3] if isinstance(file.record, Memory))
    return kept


def _filters(space: Space, scope: Place) -> list[Filter]:
    """The narrowest that let through all that is in the scope."""
    if not scope:
        return [Filter()]
    if scope[0] == SESSION and len(scope) > 1 and (thread := threads.find(space, scope[1])):
        return [Filter(type="turn", episode=id) for id in thread.ids]
    documents = [each.id for each in space.episodes.recent(kind="document") if is_within(document_place(each), scope)]
    if scope == (SESSION,) or (scope[0] == RESOURCES and len(documents) > 1):
        return [Filter(type="turn")]
    if scope[0] in (SESSION, RESOURCES):
        return [Filter(type="turn", episode=id) for id in documents]
    return [Filter() if documents else Filter(type="memory")]


def _as_files(space: Space, ranked: list[hits.Hit]) -> Iterator[_Found]:
    ids = {id for hit in ranked for id in (hit.id, hit.episode) if id}
    records = {record.id: record for record in load(space, ids)}
    for hit in ranked:
        record, parent = records.get(hit.id), records.get(hit.episode or "")
        episode = parent if isinstance(parent, Episode) else None
        if isinstance(record, Memory):
            file = memory_file(record, episode)
        elif not record or not episode:  # purged this instant
            continue
        elif episode.kind == "document":
            file = File(document_place(episode), episode, "")
        elif isinstance(record, Turn):
            file = message_file(record, episode)
        else:
            file = File((SESSION, thread_of(episode), TIMELINE, OVERVIEW), episode, "")
        yield _Found(file._replace(text=hit.text), hit.score)


def _hit(space: Space, tree: Tree, found: _Found, layers: Collection[str]) -> Hit:
    file, record, wanted = found.file, found.file.record, {layer.upper() for layer in layers}
    snippet = (
        f"(No longer true) {file.text}" if record.status == "superseded" and isinstance(record, Memory) else file.text
    )
    hit = Hit(file.uri, found.score, clip(snippet, SNIPPET_TOKENS), file.place[0], ["L0"])
    if "L1" in wanted:
        hit.overview = tree.summary_of(file, "L1")
        hit.layers.append("L1")
    if "L2" in wanted:
        if isinstance(record, Episode) and record.kind == "document":
            hit.content = document_file(record, space.episodes.turns(record.id)).content
        else:
            hit.content = tree.summary_of(file, "L1") if isinstance(record, Episode) else file.content
        hit.layers.append("L2")
    return hit
