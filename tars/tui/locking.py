"""Asking for a passphrase: to open a locked persona, to lock one and to unlock one. Each flow runs in a worker."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from functools import partial
from typing import TYPE_CHECKING, ClassVar, NamedTuple, cast

from textual import on
from textual.binding import Binding, BindingType
from textual.widget import Widget
from textual.widgets import Checkbox, Input, Static

from tars import keychain
from tars.app import locking
from tars.app.tars import Tars
from tars.errors import LockedError, TarsError
from tars.memory import folder
from tars.tui.actions import key_of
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
    # With priority, so that what a password manager types straight after it goes to the second field.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("enter", "go_on", show=False, priority=True)]
    KEYS = "Enter goes on · {dialog.cancel} cancels"

    def __init__(
        self, title: str, about: str, *, check: Callable[[str], object] | None = None, offer_keyring: bool = False
    ) -> None:
        """With nothing to `check` it against, it is a new passphrase, and is typed twice."""
        self._check = check
        labels = ["Passphrase"] if check else ["Passphrase", "The same again"]
        self._fields = [Input(placeholder=label, password=True, select_on_focus=False) for label in labels]
        self._keep = Checkbox("Keep it in the keyring, so that nothing asks again", compact=True)
        self._keep.display = offer_keyring
        self._problem = Static(markup=False, classes="problem")
        super().__init__(title, about, *self._fields, self._keep, self._problem)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "go_on" or self.focused in self._fields[:-1]

    def action_go_on(self) -> None:
        self.set_focus(self._fields[-1])

    @on(Input.Submitted)
    async def _submit(self, event: Input.Submitted) -> None:
        event.stop()
        first, last = self._fields[0], self._fields[-1]
        if not first.value.strip():
            self._refuse(f"Type a passphrase, or press {key_of('dialog.cancel')}.")
        elif first.value != last.value:
            self._refuse("The two differ: type them again.")
        else:
            await self._accept(first.value)

    async def _accept(self, passphrase: str) -> None:
        """The dialog stays up meanwhile, so that a second try cannot end up in the chat."""
        try:
            if self._check:
                await in_thread(self._check, passphrase)
        except TarsError as error:
            self._refuse("That passphrase is wrong." if isinstance(error, LockedError) else str(error))
        else:
            if self.is_active:  # Enter may have been pressed twice
                self.dismiss(Answer(passphrase, self._keep.value))

    def _refuse(self, problem: str) -> None:
        self._problem.update(problem)
        for field in self._fields:
            field.clear()
        self._fields[0].focus()


async def ask_to_open(widget: Widget, tars: Tars, name: str) -> bool:
    """Whether the persona can be opened now. It asks only if it must."""
    if await in_thread(tars.can_open, name):
        return True
    about = "Its memory is encrypted. It stays open until you quit."
    check = partial(tars.passphrases.accept, tars.home.space(name))
    has_keyring = await in_thread(keychain.is_available)
    answer = await widget.app.push_screen_wait(
        AskPassphrase(f"{name} is locked", about, check=check, offer_keyring=has_keyring)
    )
    if answer and answer.use_keyring:
        await _keep(widget, tars, name, answer.passphrase)
    return bool(answer)


async def lock(widget: Widget, tars: Tars, name: str) -> None:
    about = "Its memory and sound will be encrypted. Nobody can reset the passphrase: if you lose it, they are lost."
    has_keyring = await in_thread(keychain.is_available)
    answer = await widget.app.push_screen_wait(AskPassphrase(f"Lock {name}", about, offer_keyring=has_keyring))
    if not answer:
        return
    async with _put_away(widget, name):
        widget.notify(f"Encrypting {name}…", timeout=2)
        await in_thread(locking.lock_persona, tars, name, answer.passphrase)
    widget.notify(f"Locked {name}. It stays open here until you quit.")
    if warning := await in_thread(locking.left_in_the_open, tars, name):
        widget.notify(warning, severity="warning", timeout=15)
    if answer.use_keyring:
        await _keep(widget, tars, name, answer.passphrase)


async def unlock(widget: Widget, tars: Tars, name: str) -> None:
    """It always asks, since whoever sits at an open persona need not be its owner."""
    about = "Its memory will be stored unencrypted from now on."
    check = partial(folder.key_of, tars.home.space(name))
    if answer := await widget.app.push_screen_wait(AskPassphrase(f"Unlock {name} for good", about, check=check)):
        async with _put_away(widget, name):
            await in_thread(locking.unlock_persona, tars, name, answer.passphrase)
        widget.notify(f"Unlocked {name}. Its memory is no longer encrypted.")


async def _keep(widget: Widget, tars: Tars, name: str, passphrase: str) -> None:
    try:
        await in_thread(locking.keep_passphrase, tars, name, passphrase)
    except TarsError as error:  # the persona is open all the same
        widget.notify(str(error), severity="warning", timeout=10)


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
            await main.do("persona", name)
