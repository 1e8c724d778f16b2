"""The public interface: what a release promises, and its reference page.

A promise is a line, `OWNER | WHAT`. tests/release/interface.txt holds those that have been made.
"""

from pathlib import Path

ROOT = Path(__file__).parents[2]
RECORD = ROOT / "tests" / "release" / "interface.txt"
REFERENCE = ROOT / "docs" / "reference.md"
COMMAND = "python -m scripts.interface"


def recorded():
    return set(RECORD.read_text(encoding="utf-8").splitlines())


def broken(before, now):
    """What would stop a caller that worked before. A requirement is the one kind of line that may go, and not come."""
    owners = {line.partition(" | ")[0] for line in before}
    gone = [f"gone or changed: {line}" for line in before - now if " | requires " not in line]
    asked = [f"new: {line}" for line in now - before if " | requires " in line and line.partition(" | ")[0] in owners]
    return sorted(gone + asked)
