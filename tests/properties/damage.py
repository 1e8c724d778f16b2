"""Damaging a sound file: a word or number replaced or added, or a piece cut out or doubled."""

import re

from hypothesis import strategies as st

_PIECE = re.compile(r'"(?:[^"\\\n]|\\.)*"|\d[\dT:.+-]*|\w+|\s|.')

ODD = st.sampled_from(
    [
        *(
            "",
            "null",
            "true",
            "[]",
            "{}",
            "[null]",
            "[[1]]",
            '{"a": null}',
            '""',
            '" "',
            '"x"',
            r'"\ud800"',
            r'"\u0000"',
        ),
        *("0", "-1", "1.5", "1e30", "-1e30", "1e999", "NaN", "9" * 20, "9" * 5000, "²", "٣", "99:99:99", "2026-02-30"),
        *(
            f"{quote}{time}{quote}"
            for quote in ("", '"')
            for time in ("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59")
        ),
        *("0001-01-01", "9999-12-31", '"9999-12-31"', '"2026-03-02T10:00:00"', '"../.."', f'"{"x" * 300}"'),
        *(
            "\n",
            "\n\n",
            "\r",
            "\0",
            "\ufeff",
            "\u2028",
            "\xa0",
            "İ",
            "一",
            "---",
            "-->",
            "<!--",
            "*a",
            "&a",
            "!!x",
            "? ",
        ),
        *("[" * 120 + "]" * 120, '{"a":' * 3000, *"\"'\\:,#<>[]{}=/"),
    ]
)


@st.composite
def damaged(draw, text):
    pieces = _PIECE.findall(text)
    # Mostly values: damage elsewhere stops at the syntax, and tries nothing beyond it.
    values = [at for at, piece in enumerate(pieces) if piece[0].isdigit() or ":" in pieces[max(at - 2, 0) : at]]
    for _ in range(draw(st.integers(1, 2))):
        random = draw(st.randoms(use_true_random=True))
        at = random.choice(values) if values and random.random() < 0.7 else random.randrange(len(pieces))
        how = random.random()
        if how < 0.85:
            pieces[at] = draw(ODD) + pieces[at] * (how < 0.15)
        else:
            stretch = pieces[at : at + random.choice((3, 20, len(pieces)))]
            pieces[at : at + len(stretch)] = [piece * 0 for piece in stretch] if how < 0.95 else stretch * 2
    return "".join(pieces)
