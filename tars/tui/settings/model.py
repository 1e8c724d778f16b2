"""Reaching a server or a provider, and choosing one of its models."""

import os
from typing import ClassVar, NamedTuple

from textual import on
from textual.binding import Binding, BindingType
from textual.widgets import Input, OptionList

from tars import keychain
from tars.app.settings import key_reference, use_model
from tars.app.tars import Tars
from tars.errors import InputError
from tars.models.services import OLLAMA, OTHER, Connection, Service, read_address
from tars.tui.background import in_thread
from tars.tui.settings.form import Field, Form, KeyField
from tars.tui.settings.saving import announce
from tars.tui.theme import literal


class Offer(NamedTuple):
    connection: Connection
    models: list[str]


class Connect(Form[Offer]):
    KEYS = "Enter goes on · Tab next field · {dialog.cancel} goes back"
    BUTTON = "List its models"
    WAITING = "Asking for its models…"

    def __init__(self, title: str, service: Service) -> None:
        self._service = service
        self._address = Field("Address", service.address, "http://127.0.0.1:8080/v1")
        if service.is_hosted:
            about = f"Your messages, what is recalled for them and your meetings' text will go to {service.title}."
            usual = f"${service.variable}"
            self._key = KeyField(usual if os.environ.get(service.variable) else "", f"paste it, or type {usual}")
        else:
            about = "Any server that speaks OpenAI's protocol." if service == OTHER else "It has to be running."
            self._key = KeyField(placeholder="none, unless the server asks for one")
        fields = [self._key] if service.is_hosted else [self._address, self._key]
        super().__init__(f"{title} · {service.title}", about, fields, self._connect)

    async def _connect(self) -> Offer:
        service, key = self._service, self._key.text
        if service.is_hosted and not key:
            raise InputError(f"{service.title} needs a key: paste it, or name its variable, like ${service.variable}.")
        if (reference := key_reference(key)) is None and not await in_thread(keychain.is_available):
            variable = service.variable or "TARS_API_KEY"
            raise InputError(f"With no keyring to keep it in, start TARS with {variable} set, and type ${variable}.")
        address = service.address if service.is_hosted else read_address(self._address.text)
        connection = Connection(service, address, reference or key)
        return Offer(connection, await in_thread(connection.models))


class ChooseModel(Form[str]):
    """Its answer is a line on how the test went. Only a model that answered is saved."""

    DEFAULT_CSS = "ChooseModel OptionList { margin-top: 1; max-height: 35vh; }"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("up", "move(-1)", show=False),
        Binding("down", "move(1)", show=False),
    ]
    KEYS = "Enter tests and saves · {dialog.cancel} goes back"
    BUTTON = "Test and save"

    def __init__(self, title: str, tars: Tars, offer: Offer) -> None:
        self._tars, self._offer = tars, offer
        self._search = Field("Model", placeholder="type to search, or give a name that is not listed")
        self._list = OptionList(compact=True, classes="steered")
        self._list.can_focus = False
        self._matches: list[str] = []
        service = offer.connection.service
        fix = "run `ollama pull llama3.2`" if service == OLLAMA else "load one"
        about = "" if offer.models else f"It lists no chat model: {fix}, then go back and ask again."
        super().__init__(f"{title} · {service.title}", about, [self._search, self._list], self._test)

    def action_move(self, step: int) -> None:
        (self._list.action_cursor_down if step > 0 else self._list.action_cursor_up)()

    def on_mount(self) -> None:
        self._narrow()

    @on(Input.Changed)
    def _narrow(self) -> None:
        typed = self._search.text
        self._matches = [name for name in self._offer.models if typed.lower() in name.lower()]
        self._matches += [typed] * bool(typed and typed not in self._matches)
        labels = (name if name in self._offer.models else f"Try “{name}”" for name in self._matches)
        self._list.set_options(map(literal, labels))
        self._list.highlighted = 0 if self._matches else None

    @on(OptionList.OptionSelected)
    def _clicked(self) -> None:
        self.submit()

    async def _test(self) -> str:
        if self._list.highlighted is None:
            raise InputError("Type the name of a model.")
        model, connection = self._matches[self._list.highlighted], self._offer.connection
        self.say(f"Asking {model} for a word. One that has to load can take a minute…")
        await in_thread(connection.test, model, self._tars.config.llm)
        await in_thread(use_model, self._tars, connection, model)
        announce(self)
        return f"✓ {model} answered, and is now in use."
