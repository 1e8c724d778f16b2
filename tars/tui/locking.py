"""Asking for a passphrase: to open a locked persona, to lock one and to unlock one. Each flow runs in a worker."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, NamedTuple, cast

from textual import on
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Static

from tars import keychain
from tars.app import locking
from tars.app.tars import Tars
from tars.errors import LockedError
from tars.tui.background import in_thread
from tars.tui.dialogs import Dialog
from tars.tui.messages import Reconfigured

if TYPE_CHECKING:
    from tars.tui.app import TarsApp


class Answer(NamedTuple):
    passphrase: str
    use_keyring: bool


class AskPassphrase(Dialog[Answer]):
    DEFAULT_CSS = """
    AskPassphrase {
        Input, Input:focus { height: 1; margin-top: 1; border: none; padding: 0 1; background: $panel; }
        Checkbox { margin-top: 1; background: transparent; }
        .problem { color: $text-error; }
    }
    """
    AUTO_FOCUS = "Input"
    KEYS = "Enter goes on · Esc cancels"

    def __init__(self, title: str, about: str, *, twice: bool = False, offer_keyring: bool, problem: str = "") -> None:
        labels = ["Passphrase", "The same again"] if twice else ["Passphrase"]
        self._fields = [Input(placeholder=label, password=True) for label in labels]
        self._keep = Checkbox("Keep it in the keyring, so that nothing asks again", compact=True)
        self._keep.display = offer_keyring
        self._problem = Static(problem, markup=False, classes="problem")
        super().__init__(title, about, *self._fields, self._keep, self._problem)

    @on(Input.Submitted)
    def _submit(self, event: Input.Submitted) -> None:
        event.stop()
        first, last = self._fields[0], self._fields[-1]
        if not first.value.strip():
            self._problem.update("Type a passphrase, or press Esc.")
        elif event.input is not last:
            last.focus()
        elif first.value != last.value:
            self._problem.update("The two differ: type them again.")
            first.value = last.value = ""
            first.focus()
        else:
            self.dismiss(Answer(first.value, self._keep.value))


async def ask_to_open(widget: Widget, tars: Tars, name: str) -> bool:
    """Whether the persona can be opened now. It asks only if it must."""
    if await in_thread(tars.can_open, name):
        return True
    about = "Its memory is encrypted. It stays open until you quit."
    return bool(await _right_passphrase(widget, tars, name, f"{name} is locked", about, offer_keyring=True))


async def lock(widget: Widget, tars: Tars, name: str) -> None:
    about = "Its memory and sound will be encrypted. Nobody can reset the passphrase: if you lose it, they are lost."
    has_keyring = await in_thread(keychain.is_available)
    answer = await widget.app.push_screen_wait(
        AskPassphrase(f"Lock {name}", about, twice=True, offer_keyring=has_keyring)
    )
    if not answer:
        return
    async with _put_away(widget, name):
        widget.notify(f"Encrypting {name}…", timeout=2)
        await in_thread(locking.lock_persona, tars, name, answer.passphrase)
    widget.notify(f"Locked {name}. It stays open here until you quit.")
    if warning := await in_thread(locking.left_in_the_open, tars, name):
        widget.notify(warning, severity="warning", timeout=15)
    if answer.use_keyring:
        await in_thread(locking.keep_passphrase, tars, name, answer.passphrase)


async def unlock(widget: Widget, tars: Tars, name: str) -> None:
    """It always asks, since whoever sits at an open persona need not be its owner."""
    about = "Its memory will be stored unencrypted from now on."
    if passphrase := await _right_passphrase(widget, tars, name, f"Unlock {name} for good", about):
        async with _put_away(widget, name):
            await in_thread(locking.unlock_persona, tars, name, passphrase)
        widget.notify(f"Unlocked {name}. Its memory is no longer encrypted.")


async def _right_passphrase(
    widget: Widget, tars: Tars, name: str, title: str, about: str, *, offer_keyring: bool = False
) -> str | None:
    offer_keyring = offer_keyring and await in_thread(keychain.is_available)
    problem = ""
    while answer := await widget.app.push_screen_wait(
        AskPassphrase(title, about, offer_keyring=offer_keyring, problem=problem)
    ):
        try:
            await in_thread(tars.passphrases.accept, tars.home.space(name), answer.passphrase)
        except LockedError:
            problem = "That passphrase is wrong."
            continue
        if answer.use_keyring:
            await in_thread(locking.keep_passphrase, tars, name, answer.passphrase)
        return answer.passphrase
    return None


@asynccontextmanager
async def _put_away(widget: Widget, name: str) -> AsyncIterator[None]:
    """If the persona was in view, it comes back."""
    main = cast("TarsApp", widget.app).main
    was_in_view = main.desk.seat.key == name
    await main.put_away(name)
    try:
        yield
    finally:
        main.post_message(Reconfigured())
        if was_in_view:
            await main.action_persona(name)
