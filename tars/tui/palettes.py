"""The themes, and the last touches to what is drawn: ink for a light page, and no colour at all for NO_COLOR."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.filter import LineFilter
from textual.theme import BUILTIN_THEMES, Theme

_ROLES = "background surface panel foreground primary secondary accent success warning error".split()
_OWN = {
    "tars": ("amber on slate", "101318 181c24 232935 dde1e8 f2b84b 7fb2f0 d99ad1 6cc7a1 f2b84b f0655a"),
    "ocean": ("cyan on deep blue", "0a1622 102131 1a3045 d6e6f2 4fd1e0 8fb0ff c9a2f5 6fdca8 f2c66d ff7a7a"),
    "ember": ("orange on charcoal", "171210 211a16 30251f eee0d2 ff9552 e3c07b e88fa6 a9c97a f5c451 ff6159"),
    "forest": ("lime on pine", "0e1612 15211b 203128 dbe8dc a5d86e 74c7c0 e0b184 6fd39a e8c766 f2766b"),
    "dusk": ("rose on violet", "16121f 1f1a2c 2d2640 e4def2 f59ac2 9db4ff c4a1ff 7fd8be f3c98b ff7080"),
    "contrast": ("white on black", "000000 121212 262626 ffffff ffe14d 6cc4ff ff9cf2 5dfc9b ffb84d ff6b6b"),
    "paper": ("ink on cream", "fbf7ee f2ecdd e6ddc8 17130d a85400 1f5fa8 933a86 1d7349 946200 c22f25"),
    "daylight": ("blue on white", "ffffff f2f4f8 e2e7ef 0b1220 1a5fd0 0b7285 8440c4 17773f 9a6200 cc2936"),
}
ABOUT = {name: about for name, (about, _) in _OWN.items()}
DEFAULT_THEME = "tars"

READABLE = 4.5  # WCAG's contrast for text


def _own(name: str, colours: str) -> Theme:
    roles: dict[str, Any] = {role: f"#{colour}" for role, colour in zip(_ROLES, colours.split(), strict=True)}
    background, foreground = Color.parse(roles["background"]), Color.parse(roles["foreground"])
    highlight = Color.parse(roles["panel"]).blend(Color.parse(roles["secondary"]), 0.16).hex
    variables = {
        "footer-background": roles["background"],
        "footer-key-foreground": roles["primary"],
        "footer-description-foreground": background.blend(foreground, 0.68).hex,
        "block-cursor-background": highlight,
        "block-cursor-foreground": roles["foreground"],
        "block-cursor-text-style": "none",
        "input-selection-background": f"{roles['secondary']} 35%",
        "scrollbar": highlight,
        "scrollbar-background": roles["background"],
    }
    return Theme(name, **roles, dark=background.brightness < 0.5, variables=variables)


def _borrowed(theme: Theme) -> Theme:
    """Rows keep their colours under the highlight, so it has to be a quiet one."""
    quiet = {"block-cursor-background": f"{theme.primary} 25%", "block-cursor-foreground": theme.foreground or "auto"}
    return replace(theme, variables=theme.variables | quiet)


THEMES = {name: _own(name, colours) for name, (_, colours) in _OWN.items()} | {
    name: _borrowed(theme) for name, theme in sorted(BUILTIN_THEMES.items()) if not theme.ansi
}


def contrast(one: Color, other: Color) -> float:
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: Color) -> float:
    red, green, blue = (part / 12.92 if part < 0.04 else ((part + 0.055) / 1.055) ** 2.4 for part in colour.normalized)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def _is_grey(colour: Color) -> bool:
    return max(colour.rgb) - min(colour.rgb) < 40


class Restyled(LineFilter):
    def __init__(self, restyle: Callable[[Style], Style]) -> None:
        super().__init__()
        self._restyle = lru_cache(2048)(restyle)

    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(text, style and self._restyle(style), control) for text, style, control in segments]


def _inked(style: Style) -> Style:
    """Personas' colours are chosen for a dark screen. On a light one they keep their hue, and darken until legible."""
    if not (style.color and style.bgcolor):
        return style
    ink, page = Color.from_rich_color(style.color), Color.from_rich_color(style.bgcolor)
    if _is_grey(ink) or page.brightness < 0.7:
        return style
    while contrast(ink, page) < READABLE:
        ink = ink.blend(Color(0, 0, 0), 0.08)
    return style + Style(color=ink.rich_color)


def _uncoloured(style: Style) -> Style:
    """The default theme in the terminal's own two colours: what had a bright ground is reversed, what was faint dim."""
    page = Color.parse(THEMES[DEFAULT_THEME].background or "")
    ink = Color.from_rich_color(style.color) if style.color else page.inverse
    if style.bgcolor and contrast(Color.from_rich_color(style.bgcolor), page) > 1.5:
        return style.without_color + Style(reverse=True)
    is_faint = contrast(ink, page) < (8 if _is_grey(ink) else 3)
    return style.without_color + Style(dim=is_faint or None)


INKED, UNCOLOURED = Restyled(_inked), Restyled(_uncoloured)
