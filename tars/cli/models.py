"""`tars models`: listing, fetching and installing the models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tars.app.tars import Tars
from tars.cli.common import GlobalOption, JsonOption, PersonaOption, open_home, show, show_json, tell
from tars.errors import InputError, ModelError
from tars.personas import DEFAULT_PERSONA

if TYPE_CHECKING:
    from tars.models.store import Model

app = typer.Typer(help="List the models, fetch them ahead, or install one from a folder.")


@app.callback(invoke_without_command=True)
def list_models(
    context: typer.Context,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    if context.invoked_subcommand:
        return
    with open_home(use_global) as tars:
        rows = _describe(tars, _choices(tars))
    if as_json:
        show_json(rows)
        return
    width = max(len(str(row["name"])) for row in rows)
    show(f"  {'name':<{width}}  {'for':<16}  download  state")
    for row in rows:
        download = f"{row['download_mb']} MB" if row["download_mb"] else "?"
        state = f"here, {row['disk_mb']} MB" if row["installed"] else "not here"
        show(f"{'*' if row['in_use'] else ' '} {row['name']:<{width}}  {row['purpose']:<16}  {download:>8}  {state}")
    tell(f"* in use. Models are kept in {tars.store.root}.")


@app.command()
def fetch(
    names: Annotated[list[str] | None, typer.Argument(help="By default, those in use.", metavar="[NAME]...")] = None,
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Download models now, so that TARS needs no network later."""
    from tars.models.catalog import models_in_use

    with open_home(use_global) as tars:
        wanted = [_named(tars, name) for name in names] if names else models_in_use(tars.config)
        for model in wanted:
            try:
                tars.store.fetch(model)
            except ModelError as error:
                if names or model.purpose != "speakers":
                    raise
                tell(f"{error} Until then, voices are not told apart.")
            else:
                tell(f"{model.name} is ready.")
        if as_json:
            show_json(_describe(tars, wanted))


@app.command()
def install(
    folder: Annotated[Path, typer.Argument(help="A publisher's safetensors, a CTranslate2 model, or an ONNX file.")],
    name: Annotated[str, typer.Option("--as", metavar="NAME", help="Which model it is, if TARS cannot tell.")] = "",
    persona: PersonaOption = DEFAULT_PERSONA,
    as_json: JsonOption = False,
    use_global: GlobalOption = False,
) -> None:
    """Take a model from a folder, for a machine with no network."""
    from tars.models.catalog import recognise

    with open_home(use_global) as tars:
        model = _named(tars, name) if name else recognise(folder)
        tars.store.install(model, folder)
        tell(f"{model.name} is ready.")
        if as_json:
            show_json(_describe(tars, [model]))


def _choices(tars: Tars) -> "list[Model]":
    from tars.models.catalog import KNOWN, models_in_use

    return list(dict.fromkeys([*KNOWN, *models_in_use(tars.config)]))


def _named(tars: Tars, name: str) -> "Model":
    from tars.models.catalog import known_model

    if model := known_model(name, _choices(tars)):
        return model
    names = ", ".join(model.alias or model.name for model in _choices(tars))
    raise InputError(f"There is no model {name!r}: choose from {names}, or name it in config.toml first.")


def _describe(tars: Tars, listed: "list[Model]") -> list[dict[str, object]]:
    from tars.models.catalog import models_in_use

    store, in_use = tars.store, models_in_use(tars.config)
    return [
        {
            "name": model.alias or model.name,
            "repository": model.name,
            "purpose": model.purpose,
            "in_use": model in in_use,
            "installed": store.has(model),
            "download_mb": model.megabytes,
            "disk_mb": _megabytes(store.folder(model)),
            "path": str(store.folder(model)),
        }
        for model in listed
    ]


def _megabytes(path: Path) -> int:
    return round(sum(file.stat().st_size for file in ([path] if path.is_file() else path.glob("*"))) / 1e6)
