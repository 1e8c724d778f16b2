"""`tars devices`."""

from tars.cli.common import show


def devices() -> None:
    """List the microphones."""
    from tars.audio.devices import input_names

    show("\n".join(input_names()))
