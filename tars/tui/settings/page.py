"""Every setting, a section at a time. A change is checked, written and in force at once."""

from typing import Any, ClassVar

from textual import on
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.content import Content
from textual.widgets import OptionList, Static, Tab, Tabs

from tars.app.schema import NEED_A_RESTART, SECTIONS, Setting, as_text, read_settings
from tars.app.settings import kept_key
from tars.config import user_file
from tars.errors import InputError
from tars.tui.actions import ACTIONS
from tars.tui.background import attempt, in_thread
from tars.tui.dialogs import Pick
from tars.tui.frame.header import short_path
from tars.tui.page import Page
from tars.tui.records import Records
from tars.tui.seat import Seat
from tars.tui.settings.form import Field, Form, KeyField
from tars.tui.settings.keys import read_keymap
from tars.tui.settings.saving import own_home, save
from tars.tui.theme import MUTED, lines, literal

VALUE_ENDS = 56  # the column, where a wide window shows the help beside it


class SettingsPage(Page):
    DEFAULT_CSS = """
    SettingsPage {
        Records.pane, Records.pane:focus { border-top: none; }
        #about { height: 6; padding: 0 1; border-top: solid $foreground 15%; border-title-color: $foreground 60%; }
        &.-wide Records.pane { height: auto; max-height: 70%; min-height: 10; }
    }
    """
    AUTO_FOCUS = "Records"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "change", "Change", priority=True, id="settings.change"),
        Binding("left", "section(-1)", "Previous section", show=False, priority=True, id="settings.previous"),
        Binding("right,tab", "section(1)", "Next section", key_display="→", priority=True, id="settings.next"),
        Binding("d,delete", "reset", "Default", tooltip="Go back to the default", id="settings.reset"),
    ]

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat)
        self._tars = own_home(seat)
        self._settings: list[Setting] = []
        self._tabs = Tabs(*(Tab(name, id=name) for name in SECTIONS))
        self._tabs.can_focus = False
        self._list = Records[Setting](lambda each: _row(each, with_help=self.has_class("-wide")), "", wrap=False)
        self._about = Static(id="about")

    def body(self) -> ComposeResult:
        yield from (self._tabs, self._list, self._about)

    async def load(self) -> None:
        self._frame.border_title = literal(f"Settings · {short_path(user_file(self._tars.home))}")
        self._settings = [*await in_thread(read_settings, self._tars), *_keys(self._tars.config.keys)]
        self._show()

    def action_section(self, step: int) -> None:
        self._tabs.active = SECTIONS[(SECTIONS.index(self._tabs.active or SECTIONS[0]) + step) % len(SECTIONS)]
        self._show(from_top=True)

    @on(OptionList.OptionSelected)
    @attempt()
    async def action_change(self) -> None:
        if not (setting := self._list.chosen):
            return
        if setting.id == "tui.theme":
            await self.app.run_action("use_theme")
        elif isinstance(setting.value, bool):
            await self._save(setting, not setting.value)
        elif setting.choices:
            pick = Pick(setting.id, [(each, each) for each in setting.choices], setting.help)
            if choice := await self.app.push_screen_wait(pick):
                await self._save(setting, choice)
        else:
            text = "" if setting.is_secret else as_text(setting.value)
            field = KeyField(text) if setting.key == "api_key" else Field("", text)
            self.app.push_screen(Form(setting.id, setting.help, [field], lambda: self._take(setting, field.text)))

    @attempt()
    async def action_reset(self) -> None:
        if (setting := self._list.chosen) and _is_changed(setting):
            await self._save(setting, None)

    def on_screen_resume(self) -> None:
        self.reload()

    @on(Tabs.TabActivated)
    def _turn(self) -> None:
        if not self._list.chosen or self._list.chosen.section != self._tabs.active:
            self._show(from_top=True)

    @on(OptionList.OptionHighlighted)
    def _explain(self) -> None:
        if not (setting := self._list.chosen):
            return
        rows = [literal(setting.help), literal(f"Default: {as_text(setting.default) or 'empty'}", MUTED)]
        if setting.section in NEED_A_RESTART:
            rows.append(literal("A change applies from the next start.", "$text-warning"))
        if setting.is_overridden:
            rows.append(literal("This project's config.toml sets it, and that comes first here.", "$text-warning"))
        self._about.border_title = literal(f" {setting.id} ")
        self._about.update(lines(rows))

    def _show(self, *, from_top: bool = False) -> None:
        section = self._tabs.active or SECTIONS[0]
        self._list.show([each for each in self._settings if each.section == section], from_top=from_top)
        self._explain()

    async def _take(self, setting: Setting, text: str) -> bool:
        value = setting.parse(text)
        if setting.key == "api_key":
            value = await in_thread(kept_key, value, setting.section)
        if setting.section == "keys":
            await in_thread(_check_key, self._tars.config.keys, setting.key, value)
        await self._save(setting, value)
        return True

    async def _save(self, setting: Setting, value: Any) -> None:
        await save(self, self._tars, {setting.id: value})
        self.flash(f"Saved {setting.id}{' for the next start' * (setting.section in NEED_A_RESTART)}")
        self.reload()


def _keys(remapped: dict[str, str]) -> list[Setting]:
    return [
        Setting(f"keys.{name}", remapped.get(name, action.key), action.key, f"{action.help}.")
        for name, action in ACTIONS.items()
    ] + [
        Setting(f"keys.{name}", key, "", "A key of one screen, whose help lists the names.")
        for name, key in remapped.items()
        if name not in ACTIONS
    ]


def _check_key(remapped: dict[str, str], name: str, key: str) -> None:
    known = read_keymap(remapped).problems
    if new := [each for each in read_keymap(remapped | {name: key}).problems if each not in known]:
        reason = new[0].partition(": ")[2]
        raise InputError(reason[0].upper() + reason[1:])


def _is_changed(setting: Setting) -> bool:
    return as_text(setting.value) != as_text(setting.default)


def _row(setting: Setting, *, with_help: bool) -> Content:
    text = "••••••••" if setting.is_secret else as_text(setting.value)
    value = literal(f"● {text or 'empty'}", "$text-primary") if _is_changed(setting) else literal(f"  {text or '–'}")
    row = literal(f"{setting.key:18}") + value
    return row.truncate(VALUE_ENDS, ellipsis=True, pad=True) + literal(f"  {setting.help}", MUTED) if with_help else row
