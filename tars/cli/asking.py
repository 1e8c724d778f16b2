"""Commands that ask memory something."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from msgspec.structs import replace

from tars.cli.common import (
    SOURCE,
    GlobalOption,
    JsonOption,
    PersonaOption,
    call_of,
    open_home,
    open_persona,
    show,
    show_json,
    tell,
)
from tars.cli.options import (
    AsOfOption,
    KindOption,
    ScopeOption,
    WithGlobalOption,
)
from tars.personas import DEFAULT_PERSONA
from tars.text import printable
from tars.tools import specs

if TYPE_CHECKING:
    from tars.chat.shapes import ToolUse


class Searched(StrEnum):
    turn = "turn"
    memory = "memory"
    episode = "episode"


def ask(
    text: str,
    attach: Annotated[list[Path] | None, typer.Option(metavar="FILE", help="A text file to send with it.")] = None,
    off_record: Annotated[bool, typer.Option("--off-record", help="Use memory, and store nothing.")] = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Say one thing to a persona. It is remembered like any other chat."""
    from tars.app.attaching import read_attachment
    from tars.chat.off_record import OffRecord
    from tars.recall.hits import SHORT_ID, describe

    attachments = [read_attachment(path) for path in attach or ()]
    printer = _ReplyPrinter()
    with open_persona(persona, use_global) as companion:
        try:
            reply = companion.chat(OffRecord() if off_record else None).ask(
                text,
                printer.stream if sys.stdout.isatty() and not as_json else None,
                on_tool=printer.tool,
                confirm=printer.confirm if sys.stdin and sys.stdin.isatty() and sys.stderr.isatty() else None,
                attachments=attachments,
            )
        finally:
            printer.end_line()
        if as_json:
            show_json({"answer": reply.answer, "citations": reply.citations})
        elif not printer.has_streamed:
            show(reply.answer)
        if reply.is_markdown and not as_json:
            sources = [f"[{hit.id[:SHORT_ID]}] {describe(hit, persona)}" for hit in reply.citations]
            tell("\n".join(["", *(["Sources:", *sources] if sources else []), f"Tokens: {reply.usage}"]))
        if reply.is_markdown and reply.note:
            tell(reply.note)
        if not off_record:
            companion.settle()


class _ReplyPrinter:
    def __init__(self) -> None:
        self.has_streamed = False
        self._is_mid_line = False

    def stream(self, fragment: str) -> None:
        self.has_streamed = self._is_mid_line = True
        print(printable(fragment), end="", flush=True)

    def tool(self, use: "ToolUse") -> None:
        self.end_line()
        if use.state != "running":
            tell(f"{use.name}({use.arguments}): {use.result}")

    def confirm(self, question: str) -> bool:
        return typer.confirm(f"{printable(question)}\n", prompt_suffix=" ", err=True)

    def end_line(self) -> None:
        if self._is_mid_line:
            print(flush=True)
        self._is_mid_line = False


def recall(
    query: Annotated[str, typer.Argument(help="Any text; - reads a query from each line of standard input.")],
    limit: Annotated[int | None, typer.Option(help="The most hits.")] = None,
    budget: Annotated[int | None, typer.Option(metavar="TOKENS", help="The size of the context.")] = None,
    type: Annotated[Searched | None, typer.Option(help="Only this type of record.")] = None,
    kind: KindOption = None,
    date: Annotated[str | None, typer.Option(help='Only this day or period, such as "last week".')] = None,
    as_of: AsOfOption = None,
    scope: ScopeOption = None,
    episode: Annotated[str | None, typer.Option(metavar="ID", help="Only this episode.")] = None,
    min_score: Annotated[float, typer.Option(min=0, max=1, help="Leave out hits below this score.")] = 0,
    deep: Annotated[bool, typer.Option("--deep", help="Rerank the best hits: slower and more exact.")] = False,
    explain: Annotated[bool, typer.Option("--explain", help="Show why each hit ranks where it does.")] = False,
    with_global: WithGlobalOption = False,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Search a persona's memory, best first."""
    from tars.tools.replies import list_hits

    call = call_of(
        specs.Recall, query=query, limit=limit, budget=budget, kind=kind, date=date, as_of=as_of, scope=scope, deep=deep
    )
    with open_home(use_global, with_global=with_global) as tars:
        tools = tars.open(persona).tools(SOURCE)
        for text in sys.stdin if query == "-" else [call.query]:
            found = tools.recall(
                replace(call, query=text),
                type=type.value if type else None,
                episode=episode,
                min_score=min_score,
                explain=explain,
            )
            if found.note and not tars.shelf.embedder.problem:  # a missing model was reported as it failed to load
                tell(found.note)
            if as_json:
                show_json({"hits": found.hits, "context": found.context})
            else:
                listed = list_hits(found.hits, persona, budget or sys.maxsize)
                show(listed.replace("\n", "\t") if query == "-" else listed)
