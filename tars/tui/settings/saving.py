"""The one way in which a screen changes a setting."""

from collections.abc import Mapping
from typing import Any

from textual.dom import DOMNode

from tars.app.settings import change_settings
from tars.app.tars import Tars
from tars.errors import InputError
from tars.tui.background import in_thread
from tars.tui.messages import Reconfigured
from tars.tui.seat import Seat


def own_home(seat: Seat) -> Tars:
    if seat.is_demo:
        raise InputError("The demo has no settings of its own: /leave it first.")
    return seat.tars


async def save(node: DOMNode, tars: Tars, changes: Mapping[str, Any]) -> None:
    await in_thread(change_settings, tars, changes)
    announce(node)


def announce(node: DOMNode) -> None:
    node.app.screen_stack[0].post_message(Reconfigured())
