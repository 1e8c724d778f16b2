"""The line above a transcript: whether it records, for how long, how loud each side is and how far behind it is."""

from collections import defaultdict, deque

from textual.content import Content
from textual.widgets import Static

from tars.capture.events import Channel
from tars.text import clock
from tars.tui.theme import MUTED, literal

BARS = "▁▂▃▄▅▆▇█"
WIDTH = 8
LABELS = {"mic": "mic", "system": "call"}
# A shorter lag is only the sentence that is being spoken.
WORRYING_LAG = 5


class Meter(Static):
    def __init__(self) -> None:
        super().__init__()
        self._levels: dict[Channel, deque[float]] = defaultdict(lambda: deque([0.0] * WIDTH, WIDTH))

    def reset(self) -> None:
        self._levels.clear()
        self.update(literal("○ Starting", MUTED))

    def hear(self, channel: Channel, loudness: float) -> None:
        self._levels[channel].append(loudness)

    def show(self, state: Content, seconds: float, lag: float) -> None:
        parts = [state, literal(clock(seconds))]
        if lag >= WORRYING_LAG:
            parts.append(literal(f"{lag:.0f} s behind", "$text-warning"))
        for channel, levels in sorted(self._levels.items()):
            wave = "".join(BARS[min(int(level * len(BARS)), len(BARS) - 1)] for level in levels)
            parts.append(Content.assemble((f"{LABELS[channel]} ", MUTED), (wave, "$text-success")))
        self.update(Content(" ").join(parts), layout=False)

    def show_end(self, seconds: float, summary: str) -> None:
        self.update(Content.assemble(("■ Ended", "bold"), f" {clock(seconds)} ", literal(summary, MUTED)))
