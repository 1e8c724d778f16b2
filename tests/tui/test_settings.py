import tomllib
from functools import partial

import pytest
from textual.color import Color

from tars.app.schema import read_settings
from tars.app.settings import change_settings, use_model
from tars.app.tars import Tars
from tars.config import is_first_run
from tars.errors import ConfigError, InputError, ModelError
from tars.home import Home
from tars.models.services import OLLAMA, OTHER, Connection, read_address
from tars.tui.palettes import contrast
from tars.tui.settings.keys import read_keymap

pytestmark = pytest.mark.usefixtures("no_models")


def style_of(user, text):
    strips = user.app.screen._compositor.render_strips()
    return next(segment.style for strip in strips for segment in strip if text in segment.text)


async def fill(user, text):
    await user.until(lambda: hasattr(user.app.focused, "value"))
    user.app.focused.value = text


async def test_the_set_up_gives_a_model_with_its_key_in_the_keyring(tui, home, provider, secrets, monkeypatch):
    monkeypatch.setattr("tars.tui.startup.serve", lambda *_: "")
    monkeypatch.setattr("tars.tui.live.devices.inputs", list)
    provider.key = "sk-secret"
    async with tui(None, size=(80, 24)) as user:
        await user.sees("Esc skips")
        await user.say("/setup")
        await user.sees("Another server")
        await user.press("end", "up", "enter")
        await user.sees("goes into your keyring")
        await fill(user, f"{provider.address}/v1")
        await user.press("enter")
        await user.sees("API key was refused")
        await user.press("tab")
        await fill(user, "sk-secret")
        await user.sees("•••")
        await user.press("enter")
        await user.sees("[/big]", "small")
        provider.status = 429
        await user.press("down", "enter")
        await user.sees("rate limit")
        assert not home.config.exists() and not secrets
        provider.status = 200
        await user.press("enter")
        await user.sees("small answered")
        await fill(user, "Zoë")
        await user.press("enter")
        await user.sees("3/3")
        await user.press("escape")
        await user.until(lambda: user.app.screen is user.app.main)
        await user.ask("Hello")
        await user.sees("Understood.", "small ·")
    assert provider.chats[-1]["model"] == "small"
    assert user.tars.config.user.name == "Zoë"
    assert list(secrets.values()) == ["sk-secret"] and "sk-secret" not in home.config.read_text()


def test_a_servers_models_are_listed_or_the_reason_given(provider, open_tars, home):
    assert Connection(OLLAMA, read_address(provider.address.removeprefix("http://"))).models() == ["[/big]", "small"]
    with pytest.raises(ModelError, match="ends in /v1"):
        Connection(OTHER, provider.address).models()
    with pytest.raises(InputError):
        read_address("http://me:password@127.0.0.1")
    tars = open_tars('[llm]\nextraction_model = "anthropic/old"')
    with pytest.raises(ConfigError, match="no keyring"):
        use_model(tars, Connection(OLLAMA, provider.address, "sk-secret"), "small")
    use_model(tars, Connection(OLLAMA, provider.address, "$MY_KEY"), "small")
    written = {"model": "ollama_chat/small", "api_base": provider.address, "api_key": "${MY_KEY}"}
    assert tomllib.loads(home.config.read_text()) == {"llm": written}


async def test_settings_are_checked_and_written_among_the_users_comments(tui, home):
    async with tui('# Mine.\n[llm]\napi_key = "sk-plain"\n[recall]\nlimit = 4  # few', size=(80, 24)) as user:
        await user.say("/settings")
        await user.sees("Any litellm name", "•••")
        assert "sk-plain" not in user.screen
        await user.press("right", "enter")
        await fill(user, "0")
        await user.press("enter")
        await user.sees("expected a whole number >= 1")
        await user.press("backspace", "7", "enter")
        await user.sees("Saved recall.limit", "● 7")
        assert "# Mine." in home.config.read_text() and "limit = 7  # few" in home.config.read_text()
        await user.press("d")
        await user.until(lambda: user.tars.config.recall.limit == 10)
        await user.press(*["right"] * 3)
        await user.sees("from the next start")
        await user.press(*["left"] * 5, "enter")
        await fill(user, "f10")
        await user.press("enter")
        await user.sees("Saved keys.memory")
        user.app.screen.set_focus(None)
        await user.press("ctrl+o")
        await user.until(lambda: user.app.screen.query("Label") and " 1 " in user.screen)
        await user.press("1")
        await user.until(lambda: user.app.focused)
        await user.press("escape")
        await user.sees("f10 Memory")
    assert all(setting.help for setting in read_settings(user.tars))


def test_a_projects_settings_go_to_the_users_file_and_a_theme_is_no_set_up(home, tmp_path):
    project = Home(tmp_path / ".tars", is_project=True)
    with Tars(project) as tars:
        change_settings(tars, {"tui.theme": "paper"})
        assert is_first_run(project)
        change_settings(tars, {"llm.model": "ollama_chat/mine"})
    assert not is_first_run(project) and not project.config.exists() and "mine" in home.config.read_text()


async def test_themes_preview_and_keys_move(tui, home):
    keys = '[keys]\nhelp = "f10"\ntheme = "Alt+N"\n"dialog.cancel" = "q"\nmemroy = "f11"'
    async with tui(f'[tui]\ntheme = "nope"\n{keys}') as user:
        await user.sees("no known theme", "memroy is ignored", "f10 Help")
        await user.press("alt+n")
        await user.sees("Enter keeps · q goes back")
        await user.press("down")
        await user.until(lambda: user.app.theme == "ocean")
        await user.press("q")
        await user.until(lambda: user.app.theme == "tars")
        cursor = partial(user.app.main.query_one("Prompt").get_component_rich_style, "text-area--cursor")
        dark_cursor = cursor()
        await user.say("/theme paper")
        await user.until(lambda: 'theme = "paper"' in home.config.read_text())
        await user.until(lambda: Color.from_rich_color(style_of(user, "▀▀█▀▀").bgcolor).brightness > 0.9)
        logo = style_of(user, "▀▀█▀▀")
        assert contrast(Color.from_rich_color(logo.color), Color.from_rich_color(logo.bgcolor)) >= 4.5
        assert cursor() != dark_cursor
        await user.press("f10")
        await user.sees("Alt+N", "Commands and keys")


async def test_with_no_color_the_highlight_is_reversed(tui, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    async with tui(size=(80, 24)) as user:
        await user.say("/setup")
        await user.sees("LM Studio")
        await user.until(lambda: style_of(user, "Ollama").reverse)
        assert not style_of(user, "LM Studio").reverse
        styles = [segment.style for strip in user.app.screen._compositor.render_strips() for segment in strip]
        assert not any(style.color or style.bgcolor for style in styles if style)


@pytest.mark.parametrize(
    ("key", "reason"),
    [
        ("f4", "taken by meetings"),
        ("x", "prompt needs"),
        ("ctrl+w", "prompt needs"),
        ("ctrl+m", "as Enter"),
        ("hyper x", "not a key"),
        ("", "not a key"),
    ],
)
def test_a_key_that_cannot_work_is_left_out(key, reason):
    keymap = read_keymap({"memory": key, "agenda": "f7", "dashboard": "f6", "pause": "f10"})
    assert keymap.keys == {"agenda": "f7", "dashboard": "f6", "pause": "f10", "resume": "f5"}
    assert [reason in problem for problem in keymap.problems] == [True]
