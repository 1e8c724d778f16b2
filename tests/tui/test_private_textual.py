"""All that the TUI takes from Textual's insides, for want of a public way.

Most of it is overridden or assigned, which would go on without an error, and without effect, if Textual renamed it.
Look at each of these before raising Textual's bound in pyproject.toml.
"""

import inspect
import re
from pkgutil import resolve_name

import pytest

from tars.tui.app import TarsApp

USED = {
    "textual._xterm_parser": ["_MAX_SEQUENCE_SEARCH_THRESHOLD"],  # chat/prompt.py: an input method's long phrases
    "textual._compositor:Compositor": ["render_partial_update", "_get_renders", "_dirty_regions"],  # frame/painter.py
    "textual.screen:Screen": ["_compositor"],  # main.py, which puts the painter there
    "textual.app:App": ["_fatal_error", "_exception", "_driver"],  # app.py, and agenda/alarm.py for desktop alerts
    "textual.widgets._markdown": ["_update_from_block", "_blocks", "_content"],  # chat/markdown.py
}


@pytest.mark.parametrize("owner", USED)
def test_textual_still_has_it(owner):
    source = inspect.getsource(resolve_name(owner))
    assert [name for name in USED[owner] if not re.search(rf"\b{name}\b", source)] == []


async def test_a_crash_prints_no_variables(open_tars, no_models, capsys):
    def crash(secret):
        raise RuntimeError

    app = TarsApp(open_tars("[server]\nenabled = false"), "tars")
    with pytest.raises(RuntimeError):
        async with app.run_test() as pilot:
            app.call_later(crash, "58".join(("locker ", ".")))
            await pilot.pause()
    app.close()
    printed = capsys.readouterr().err
    assert "TARS has a bug" in printed and "locker 58" not in printed
