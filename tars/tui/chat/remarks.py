"""The line under a reply: how it ended, what it used, and for the last one what can be done about it."""

from textual.content import Content

from tars.chat.shapes import Exchange
from tars.tui.actions import key_of
from tars.tui.chat.line import link
from tars.tui.theme import MUTED, literal

OFFERED = "$text-primary 70%"


def remark_for(exchange: Exchange, ending: Content, *, is_last: bool) -> Content:
    if is_last and not exchange.answer:
        return Content(" ").join([ending or literal("Not answered.", MUTED), link("retry", "/retry")])
    parts = [ending, literal(str(exchange.usage) if exchange.usage else "", MUTED)]
    if is_last:
        parts += [link(action, action, OFFERED) for action in ("copy", "edit", "retry")]
    if is_last and exchange.learned:
        parts.append(link("undo", f"{key_of('undo')} undoes what was noted", OFFERED))
    return literal(" · ", MUTED).join([part for part in parts if part])
