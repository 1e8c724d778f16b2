"""The bottom line of every screen: the keys that apply just now."""

from collections.abc import Sequence

from textual.binding import ActiveBinding
from textual.widgets import Footer


class KeyLine(Footer):
    """Textual's builds itself again whenever a key may have changed, which is half the cost of moving down a list."""

    _keys: Sequence[ActiveBinding] = ()

    def __init__(self) -> None:
        super().__init__(compact=True, show_command_palette=False)

    async def recompose(self) -> None:
        bindings = self.screen.active_bindings.values() if self.is_attached else ()
        keys = [each for each in bindings if each.binding.show]
        if keys != self._keys or not self.children:
            self._keys = keys
            await super().recompose()
