"""What works on this machine and in this home, and what to do about what does not."""

import shutil
from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from tars.app.backups import damaged_backups
from tars.app.tars import Tars
from tars.errors import DamagedError, TarsError
from tars.memory.backups import backups_in
from tars.memory.database import damage_in, damaged
from tars.memory.space import LEDGER_FILE
from tars.models.catalog import models_in_use
from tars.models.lazy import unloadable
from tars.models.store import Model, onnx_in
from tars.personas import persona_names
from tars.text import plural

ROOM_NEEDED = 2  # in copies of the ledger, for a purge or a restore


class Finding(Struct, frozen=True):
    name: str
    state: Literal["ok", "note", "problem", "fixed"]
    detail: str


def examine(tars: Tars) -> list[Finding]:
    """Changes nothing and downloads nothing. It calls the language model, if one is set."""
    home = tars.home
    findings = [
        Finding("home", "ok", f"{home.root}{' (a project home)' * home.is_project}"),
        Finding(
            "settings", "ok", str(home.config) if home.config.exists() else f"the defaults; there is no {home.config}"
        ),
    ]
    for name in persona_names(home):
        try:
            findings += _persona(tars, name)
        except TarsError as error:
            findings.append(Finding(f"persona {name}", "problem", str(error)))
    return [*findings, *_models(tars), _microphone(), _system_audio(), _language_model(tars)]


def glance(tars: Tars, name: str) -> list[Finding]:
    """As much as can be told of one open persona at once, without calling anything."""
    companion, model = tars.open(name), tars.config.llm.model
    if behind := companion.index.vectors.behind():
        index = Finding("index", "note", f"{plural(behind, 'change')} to embed")
    else:
        index = Finding("index", "ok", "up to date")
    if missing := [each.purpose for each in models_in_use(tars.config) if not tars.store.has(each)]:
        local = Finding("local models", "note", f"still to download: {'; '.join(missing)}")
    else:
        local = Finding("local models", "ok", "all here")
    return [index, local, Finding("language model", "ok" if model else "note", model or "none is set")]


def has_memory(tars: Tars, name: str) -> bool:
    """Or had one, of which backups are left."""
    return (tars.home.space(name) / LEDGER_FILE).exists() or bool(backups_in(tars.home.space(name)))


def ledger_damage(tars: Tars, name: str) -> str:
    try:
        ledger = tars.open(name).space.ledger
    except DamagedError as error:
        return str(error)
    return (how := damage_in(ledger.path, ledger.key)) and str(damaged(ledger.path, how))


def model_damage(tars: Tars, model: Model) -> str:
    """Only loading it can tell."""
    if not tars.store.has(model):
        return ""
    from tars.models.encoder import Encoder
    from tars.speech.engine import Engine
    from tars.speech.voiceprint import VoiceModel

    try:
        folder = tars.store.fetch(model)
        if model.is_onnx:
            VoiceModel(onnx_in(folder) or folder)
        elif model.purpose == "speech":
            Engine(lambda _: folder, tars.reporter, try_gpu=False)
        else:
            Encoder(folder)
    except Exception as error:  # native loaders raise all sorts for a damaged file
        return str(unloadable(error))
    return ""


def _persona(tars: Tars, name: str) -> Iterator[Finding]:
    tars.persona(name)
    if not has_memory(tars, name):
        return
    label = f"persona {name}"
    if not tars.can_open(name):
        yield Finding(label, "note", "Locked, and so not checked: give its passphrase in $TARS_PASSPHRASE.")
        return
    if damage := ledger_damage(tars, name):
        yield Finding(label, "problem", f"{damage} It asks first, or takes --yes.")
        return
    companion = tars.open(name)
    space = companion.space
    yield Finding(label, "ok", plural(space.memories.count(), "memory") + ", locked" * bool(space.key))
    if not space.is_writable:
        yield Finding(label, "note", f"{space.folder} is read-only, so nothing can be stored.")
    elif (free := shutil.disk_usage(space.folder).free) < ROOM_NEEDED * space.ledger.path.stat().st_size:
        yield Finding(label, "problem", f"Its disk has {free / 1e6:.1f} MB free, too little to work with: make room.")
    if space.purging.unswept():
        yield Finding(label, "problem", "A purge is unfinished, so its backups and index may still hold the text.")
    for path in damaged_backups(tars, name):
        yield Finding(label, "problem", f"The backup {path} is damaged: `tars doctor --fix` makes a new one.")
    if companion.index.damaged():
        yield Finding(label, "problem", "Its index is damaged: `tars doctor --fix` rebuilds it, and nothing is lost.")
    if not space.key and (behind := companion.index.vectors.behind()):
        yield Finding(
            label, "note", f"{plural(behind, 'change')} not yet embedded, and found by keyword: run `tars reindex`."
        )
    if jobs := space.jobs.waiting():
        reason = next((job.error for job in jobs if job.error), "They run when TARS next writes.")
        yield Finding(label, "note", f"{plural(len(jobs), 'job')} waiting. {reason}")


def _models(tars: Tars) -> Iterator[Finding]:
    for model in models_in_use(tars.config):
        label = f"model for {model.purpose}"
        if damage := model_damage(tars, model):
            yield Finding(label, "problem", damage)
        elif tars.store.has(model):
            yield Finding(label, "ok", model.name)
        else:
            yield Finding(label, "note", f"{model.name} downloads on first use, or now with `tars models fetch`.")


def _microphone() -> Finding:
    from tars.audio.devices import inputs

    try:
        names = [each.name + " (default)" * each.is_default for each in inputs()]
    except TarsError as error:
        return Finding("microphone", "note", str(error))
    if not names:
        return Finding("microphone", "note", "None was found, so TARS cannot listen. Recordings can still be imported.")
    return Finding("microphone", "ok", ", ".join(names))


def _system_audio() -> Finding:
    from tars.audio.devices import output_name

    try:
        return Finding("system audio", "ok", f"{output_name()}; `tars devices --check` tries both sides of a call")
    except TarsError as error:
        return Finding("system audio", "note", str(error))


def _language_model(tars: Tars) -> Finding:
    llm = tars.shelf.llm
    if not llm.extraction_model:
        return Finding("language model", "note", "None is set, so TARS quotes memory. See [llm] in config.toml.")
    try:
        llm.complete([{"role": "user", "content": "Reply with the one word: ready"}])
    except TarsError as error:
        return Finding("language model", "problem", str(error))
    return Finding("language model", "ok", f"{llm.extraction_model} answers")
