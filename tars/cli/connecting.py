"""The command that connects other assistants."""

from typing import TYPE_CHECKING, Annotated

import typer

from tars import dialects
from tars.cli.common import GlobalOption, JsonOption, PersonaOption, show, show_json, tell
from tars.cli.options import WithGlobalOption
from tars.errors import InputError
from tars.home import Home
from tars.memory.folder import refuse_newer
from tars.personas import DEFAULT_PERSONA

if TYPE_CHECKING:
    from tars.app.tokens import Issued
    from tars.connect.registering import Offer


def _complete_client() -> list[str]:
    from tars.connect.clients import clients

    return list(clients())


def connect(
    client: Annotated[
        str,
        typer.Argument(metavar="CLIENT", help="With none, the clients are listed.", autocompletion=_complete_client),
    ] = "",
    write: Annotated[bool, typer.Option("--write", help="Merge it into the client's file, with a backup.")] = False,
    project: Annotated[bool, typer.Option("--project", help="Use this project's memory and client file.")] = False,
    http: Annotated[bool, typer.Option("--http", help="Reach the running TUI or `tars serve`, by token.")] = False,
    read_only: Annotated[bool, typer.Option("--read-only", help="Let it change nothing.")] = False,
    dialect: Annotated[dialects.Name | None, typer.Option(help="Serve that system's tools instead.")] = None,
    name: Annotated[str, typer.Option(help="What the client calls the server. It replaces one of that name.")] = "",
    instruction: Annotated[bool, typer.Option("--instruction", help="Print rules for the assistant.")] = False,
    tokens: Annotated[bool, typer.Option("--tokens", help="List the tokens that were issued.")] = False,
    issue: Annotated[str, typer.Option(metavar="LABEL", help="Print a new token for any other program.")] = "",
    revoke: Annotated[str, typer.Option(metavar="ID", help="End a token.")] = "",
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
    with_global: WithGlobalOption = False,
) -> None:
    """Print another assistant's MCP configuration for TARS, or merge it into its settings."""
    from tars.connect.registering import Offer

    if sum(map(bool, (client and not instruction, instruction, tokens, issue, revoke))) > 1:
        raise InputError("Give only one of a client, --instruction, --tokens, --issue and --revoke.")
    if write and (instruction or not client):
        raise InputError("--write takes a client, as in `tars connect cursor --write`, and no --instruction.")
    home = _home(project, use_global)
    refuse_newer(home.spaces)
    offer = Offer(home, persona, dialect, read_only, with_global and project)
    if instruction:
        _instruct(offer, as_json)
    elif tokens:
        _list_tokens(home, as_json)
    elif issue:
        _issue(offer, issue, as_json)
    elif revoke:
        _revoke(home, revoke, as_json)
    elif client:
        _register(client, offer, name, http, write, as_json)
    else:
        _list_clients(as_json)


def _home(project: bool, use_global: bool) -> Home:
    """Not the nearest one: a client's own file applies in every folder."""
    if not project:
        return Home.of_user()
    if use_global:
        raise InputError("--project and --global name different homes: give one of them.")
    if home := Home.of_project():
        return home
    raise InputError("There is no project here: run `tars init` in its top folder first.")


def _register(key: str, offer: "Offer", name: str, http: bool, write: bool, as_json: bool) -> None:
    from tars.connect.clients import client_named
    from tars.connect.registering import Registration

    client = client_named(key)
    registration = Registration(client, offer, http=http, name=name)
    path = registration.path
    if not write:
        data = registration.data()
        show_json(data) if as_json else show(client.syntax.rewrite("", data).rstrip())
        tell(f"This goes in {path}; --write merges it there.")
    else:
        changed, backup, is_exposed = registration.write()
        if as_json:
            show_json(
                {"file": str(path), "name": registration.name, "changed": changed, "backup": backup and str(backup)}
            )
        if changed:
            tell(f"Wrote {registration.name} to {path}. Restart {client.title} to use it.")
        else:
            tell(f"{path} has {registration.name} already, so nothing changed.")
        if backup:
            tell(f"The file as it was is {backup}.")
        if is_exposed:
            tell("Other users of this machine may be able to read that file, and its token: `chmod 600` it.")
    tell(offer.describe())
    if http:
        tell(
            f"It works while the TUI or `tars serve` runs. `tars connect{_scope(offer.home)} --tokens` lists its token."
        )
    if not offer.home.is_project and Home.find().is_project:
        tell("For this project's memory instead, add --project.")
    if not offer.dialect:
        tell("`tars connect --instruction` prints a few lines for the assistant's rules.")


def _list_clients(as_json: bool) -> None:
    from tars.connect.clients import clients

    files = {key: str(client.user_file) for key, client in clients().items()}
    if as_json:
        show_json([{"client": key, "file": file} for key, file in files.items()])
    else:
        show("\n".join(f"{key:16}{file}" for key, file in files.items()))


def _instruct(offer: "Offer", as_json: bool) -> None:
    from tars.connect.instruction import instruction

    text = dialects.load(offer.dialect).instructions if offer.dialect else instruction(read_only=offer.read_only)
    show_json({"instruction": text}) if as_json else show(text)


def _list_tokens(home: Home, as_json: bool) -> None:
    from tars.app.tokens import issued

    entries = issued(home)
    if as_json:
        show_json([_token_json(each) for each in entries])
    elif entries:
        show("\n".join(map(_token_line, entries)))
    else:
        tell(f"No tokens have been issued in {home.root}.")


def _issue(offer: "Offer", label: str, as_json: bool) -> None:
    from tars.app.tokens import issue

    url = offer.url()
    token, entry = issue(offer.home, offer.persona, label, read_only=offer.read_only)
    show_json(_token_json(entry) | {"token": token, "url": url}) if as_json else show(token)
    tell(f"This token for {url} is shown only once; `tars connect{_scope(offer.home)} --revoke {entry.id}` ends it.")
    tell(offer.describe())


def _revoke(home: Home, id: str, as_json: bool) -> None:
    from tars.app.tokens import revoke

    entry = revoke(home, id)
    show_json(_token_json(entry)) if as_json else show(f"Revoked {_token_line(entry)}")


def _token_json(entry: "Issued") -> dict[str, object]:
    return {name: getattr(entry, name) for name in ("id", "persona", "label", "read_only", "created")}


def _token_line(entry: "Issued") -> str:
    access = "read-only" if entry.read_only else "read-write"
    return f"{entry.id}  {entry.created:%Y-%m-%d}  {access:10}  {entry.persona}  {entry.label}"


def _scope(home: Home) -> str:
    return " --project" * home.is_project
