"""`tars devices`."""

from tars.cli.common import show


def devices() -> None:
    """List the microphones."""
    from tars.audio.devices import inputs

    show("\n".join(each.name for each in inputs()))
