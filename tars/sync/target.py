"""Where the machines meet: a folder or a bucket, with a folder of files for each persona."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlsplit

from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

from tars.errors import ConfigError, InputError, StoreError
from tars.text import clip, one_line

_ENDPOINT_VARIABLES = ("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL", "AWS_ENDPOINT")
_REGION_VARIABLES = ("AWS_REGION", "AWS_DEFAULT_REGION")


class Target:
    def __init__(self, address: str, endpoint: str = "") -> None:
        self.address = address
        self._folder = None if "://" in address else Path(address).expanduser().absolute()
        with self._guarded():
            self._store = _local(self._folder) if self._folder else _bucket(address, endpoint)

    def personas(self) -> list[str]:
        with self._guarded():
            return sorted(self._store.list_with_delimiter()["common_prefixes"])

    def sizes(self, persona: str) -> dict[str, int]:
        """Of each of its files, by name."""
        with self._guarded():
            listed = self._store.list(persona).collect()
        return {each["path"].partition("/")[2]: each["size"] for each in listed}

    def read(self, persona: str, name: str) -> bytes:
        """Nothing, if another machine has just removed it."""
        with self._guarded(), suppress(FileNotFoundError):
            return bytes(self._store.get(f"{persona}/{name}").bytes())
        return b""

    def write(self, persona: str, name: str, content: bytes) -> None:
        """Whole or not at all."""
        with self._guarded():
            if self._folder:
                (self._folder / persona).mkdir(mode=0o700, exist_ok=True)
            self._store.put(f"{persona}/{name}", content, use_multipart=False)

    def remove(self, persona: str, name: str) -> None:
        with self._guarded(), suppress(FileNotFoundError):
            self._store.delete(f"{persona}/{name}")

    def remove_unfinished(self, persona: str) -> None:
        """A write to a folder that was cut short leaves NAME#1, which obstore neither lists nor removes."""
        with self._guarded():
            for path in (self._folder / persona).glob("*.tars#*") if self._folder else ():
                path.unlink(missing_ok=True)

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        try:
            yield
        except (BaseError, OSError) as error:
            reason = _reason(error)
            advice = "check that it is there and may be written" if self._folder else "check the bucket and the keys"
            raise StoreError(f"Cannot sync with {self.address} ({reason}): {advice}, then sync again.") from error


def _reason(error: Exception) -> str:
    """A server's own word for it, such as NoSuchBucket, says more than the whole request."""
    if code := re.search(r"<Code>(\w+)</Code>", str(error)):
        return code[1]
    return getattr(error, "strerror", None) or clip(one_line(str(error).partition("\n\n")[0]), 60)


def _local(folder: Path) -> LocalStore:
    folder.mkdir(mode=0o700, exist_ok=True)  # not its parents: they may be a drive that is not plugged in
    return LocalStore(folder)


def _bucket(address: str, endpoint: str) -> S3Store:
    scheme, _, place = address.partition("://")
    bucket, _, prefix = place.partition("/")
    if scheme != "s3" or not bucket:
        raise InputError(f"Cannot sync with {address[:80]!r}: give a folder, or s3://BUCKET/PREFIX.")
    key, secret = os.environ.get("AWS_ACCESS_KEY_ID"), os.environ.get("AWS_SECRET_ACCESS_KEY")
    if not key or not secret:  # without them, obstore would ask the network for some
        raise ConfigError(f"Syncing with {address} needs keys: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.")
    endpoint = endpoint or _first_set(_ENDPOINT_VARIABLES)
    if endpoint and (urlsplit(endpoint).scheme not in ("http", "https") or not urlsplit(endpoint).hostname):
        raise ConfigError(f"The endpoint {endpoint[:80]!r} is no address: write it like https://HOST:PORT.")
    return S3Store(
        bucket,
        prefix=prefix.strip("/") or None,
        access_key_id=key,
        secret_access_key=secret,
        region=_first_set(_REGION_VARIABLES) or "us-east-1",
        config={"endpoint": endpoint} if endpoint else None,
        client_options={"allow_http": endpoint.startswith("http:"), "timeout": timedelta(minutes=5)},
        retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=20)},
    )


def _first_set(variables: tuple[str, ...]) -> str:
    return next(filter(None, map(os.environ.get, variables)), "")
