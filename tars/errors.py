"""The one family of errors. Each message is a sentence that names the cause and what to do."""


class TarsError(Exception):
    """A failure that a front end shows as it is, with no traceback."""

    def __init__(self, *message: object, for_logs: str = "") -> None:
        super().__init__(*message)
        self._for_logs = for_logs

    @property
    def for_logs(self) -> str:
        """What may be stored or logged, where the sentence itself could quote a memory."""
        return self._for_logs or str(self)


class InputError(TarsError):
    """An argument, a text or a file that TARS cannot take."""


class NotFoundError(InputError):
    """No record or persona has that id or name."""


class ConfigError(TarsError):
    """A settings or persona file that cannot be used."""


class LockedError(TarsError):
    """A persona is locked, and its passphrase is missing or wrong."""


class StoreError(TarsError):
    """The ledger or the index cannot be read or written."""


class DamagedError(StoreError):
    """A ledger was cut short or overwritten."""


class InUseError(StoreError):
    """A persona is open elsewhere, and what was asked needs it alone; or the other way round."""


class ModelError(TarsError):
    """A model is missing, out of reach, or gave an answer that cannot be used."""


class RateLimitedError(ModelError):
    """A provider asks to be left alone for a while."""

    def __init__(self, message: str, seconds: float = 0) -> None:
        super().__init__(message)
        self.seconds = seconds  # 0 if it did not say


class AudioError(TarsError):
    """A sound device or a recording that cannot be used."""
