"""The dashboard's panels of text."""

import time
from collections.abc import Mapping, Sequence

from textual.content import Content

from tars.app.clients import Client
from tars.app.health import Finding
from tars.dates import now
from tars.memory.jobs import Backlog
from tars.text import one_line, plural
from tars.tui.actions import key_of
from tars.tui.hanging import Hanging
from tars.tui.theme import MUTED, kind_label, lines, literal

EIGHTHS = " ▏▎▍▌▋▊▉"
LABEL_COLUMNS = 11
ACTIVE_SECONDS = 300  # for how long after a call a client over HTTP counts as there
STATES = {"ok": ("✓", "$text-success"), "note": ("•", "$text-warning"), "problem": ("✗", "$text-error")}
JOBS = {
    "extract": "taking notes",
    "reconcile": "weighing new memories",
    "summarise": "summarising",
    "refine": "taking notes with the model",
    "narrate": "summarising with the model",
}


def kind_bars(counts: Mapping[str, int], width: int) -> Content:
    if not counts:
        return literal(
            f"No memories yet. {key_of('page.close')} goes back to the chat: tell me something there.", MUTED
        )
    most = max(counts.values())
    room = max(width - LABEL_COLUMNS - len(f" {most:,}") - 1, 1)
    rows = []
    for kind, count in counts.items():
        whole, part = divmod(max(8 * room * count // most, 1), 8)
        label = kind_label(kind, LABEL_COLUMNS)
        bar = Content("█" * whole + EIGHTHS[part].strip()).stylize(label.spans[0].style)
        rows.append(label + bar + literal(f" {count:,}", MUTED))
    return lines(rows)


def health(findings: Sequence[Finding]) -> Hanging:
    """What is wrong comes first."""
    worst_first = sorted(findings, key=lambda each: list(STATES).index(each.state), reverse=True)
    return Hanging(*(_row(*STATES[each.state], each.name, each.detail) for each in worst_first))


def jobs(backlog: Sequence[Backlog]) -> Hanging:
    rows = []
    for each in backlog:
        if each.error:
            wait = each.not_before - time.time()
            detail = f"{each.count:,} failed, again {f'in {_lasting(wait)}' if wait > 0 else 'soon'}: {each.error}"
            rows.append(_row(*STATES["problem"], JOBS[each.kind], detail))
        else:
            rows.append(_row(*STATES["note"], JOBS[each.kind], f"{each.count:,} waiting"))
    return Hanging(*rows or [_row(*STATES["ok"], "Nothing is waiting", "")])


def clients(known: Sequence[Client], persona: str) -> Hanging:
    rows = []
    for each in known:
        since = (now() - each.seen).total_seconds()
        is_there = each.is_connected or (each.transport == "http" and since < ACTIVE_SECONDS)
        details = [
            "connected" * each.is_connected,
            f"{each.tool or 'seen'} {'just now' if since < 60 else f'{_lasting(since)} ago'}",
            plural(each.calls, "call"),
            each.transport,
        ]
        mark = ("●", "$text-success") if is_there else ("○", MUTED)
        rows.append(_row(*mark, each.name, " · ".join(filter(None, details))))
    return Hanging(*rows or [_row("○", MUTED, "None yet", f"give an assistant the command `tars mcp -p {persona}`")])


def _row(mark: str, style: str, name: str, detail: str) -> tuple[Content, Content]:
    return literal(f"{mark} ", style), literal(name) + literal(f"  {one_line(detail)}", MUTED)


def _lasting(seconds: float) -> str:
    size, unit = next(
        each for each in ((86400, "day"), (3600, "hour"), (60, "minute"), (0, "second")) if seconds >= each[0]
    )
    return plural(int(seconds // max(size, 1)), unit)
