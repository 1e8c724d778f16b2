"""The first run: a model, the user's name and a microphone. Each step is saved as it ends, and any can be skipped."""

from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button

from tars.models.services import OTHER, SERVICES, Service
from tars.tui.actions import key_of
from tars.tui.background import attempt
from tars.tui.chat.welcome import ModelOffer
from tars.tui.dialogs import Pick
from tars.tui.live.devices import DevicesDialog
from tars.tui.seat import Seat
from tars.tui.settings.form import Field, Form
from tars.tui.settings.model import ChooseModel, Connect
from tars.tui.settings.saving import own_home, save
from tars.tui.theme import MUTED, literal

MODEL, NAME, MICROPHONE = "Set-up 1/3 · Model", "Set-up 2/3 · Your name", "Set-up 3/3 · Microphone"
LONGEST_NAME = 80
SKIP = Service("Skip", "", "")


class ChooseService(Pick[Service]):
    DEFAULT_CSS = "ChooseService OptionList { margin: 1 0; }"
    KEYS = "Enter chooses · {dialog.cancel} leaves the set-up"

    def __init__(self, model: str) -> None:
        rows = [(_row(each.title, _where(each)), each) for each in SERVICES]
        rows.append((_row("Skip this step", f"keep {model}" if model else "no model for now"), SKIP))
        super().__init__(MODEL, rows, "Notes and recall need no model. One adds conversation and better notes.")


class AskName(Form[bool]):
    KEYS = "Enter goes on, also with no name · {dialog.cancel} leaves the set-up"
    BUTTON = "Go on"


class CheckMicrophone(DevicesDialog):
    KEYS = "{devices.check} checks · Enter chooses · {devices.sources} sources · {dialog.cancel} finishes"

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._box.border_title = MICROPHONE

    def on_mount(self) -> None:
        self.query_one("HorizontalGroup").mount(Button("Finish", compact=True, action="screen.dismiss"))


class SetupScreen(ModalScreen[None]):
    """It draws nothing itself: it leads through the dialogs."""

    DEFAULT_CSS = "SetupScreen { background: $background 0%; }"

    def __init__(self, seat: Seat) -> None:
        super().__init__()
        self._seat = seat
        self._tars = own_home(seat)

    @attempt()
    async def on_mount(self) -> None:
        self.app.screen_stack[0].query(ModelOffer).set(display=False)
        if (news := await self._choose_model()) is not None and await self._ask_name(news):
            await self.app.push_screen_wait(CheckMicrophone(self._seat))
            self.notify(f"All set. {key_of('settings')} has the other settings.")
        self.dismiss()

    async def _choose_model(self) -> str | None:
        """How it went, or None to leave."""
        ask = self.app.push_screen_wait
        while service := await ask(ChooseService(self._tars.config.llm.model)):
            if service == SKIP:
                return ""
            while offer := await ask(Connect(MODEL, service)):
                if news := await ask(ChooseModel(MODEL, self._tars, offer)):
                    return news
        return None

    async def _ask_name(self, news: str) -> bool | None:
        field = Field("Name", self._tars.config.user.name)
        field.input.max_length = LONGEST_NAME

        async def take() -> bool:
            if field.text:
                await save(self, self._tars, {"user.name": field.text})
            return True

        form = AskName(NAME, "What are you called in meetings? It tells TARS which actions are yours.", [field], take)
        form.say(news, "$text-success")
        return await self.app.push_screen_wait(form)


def _row(title: str, about: str) -> Content:
    return literal(f"{title:17}") + literal(about, MUTED)


def _where(service: Service) -> str:
    if service == OTHER:
        return "llama.cpp, vLLM, or any OpenAI-compatible address"
    return "hosted, with an API key" if service.is_hosted else "on this machine; nothing leaves it"
