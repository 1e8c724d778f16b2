"""Downloading a model's files from the hub, so that a later run carries on where this one was cut off."""

import hashlib
import logging
import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple, Self

from tars.errors import ModelError
from tars.text import one_line

SECONDS_TO_WAIT_FOR_THE_HUB = 10
NOT_SERVED = (401, 403, 404)  # the hub says 401 of a repository that does not exist, and a mirror may say 403


class RemoteFile(NamedTuple):
    repository: str
    name: str
    url: str
    size: int
    etag: str


def locate(repository: str, name: str) -> RemoteFile | None:
    """The file, or None if the hub answers that it has none to give."""
    from huggingface_hub import get_hf_file_metadata, hf_hub_url
    from huggingface_hub.errors import HfHubHTTPError

    with _explained(repository):
        url = hf_hub_url(repository, name)
        try:
            found = get_hf_file_metadata(url, timeout=SECONDS_TO_WAIT_FOR_THE_HUB)
        except HfHubHTTPError as error:
            if error.response.status_code in NOT_SERVED:
                return None
            raise
    return RemoteFile(repository, name, url, found.size or 0, found.etag or "")


def names(repository: str) -> list[str]:
    """The files in a repository, or none if the hub will not list them."""
    from huggingface_hub import HfApi
    from huggingface_hub.errors import HfHubHTTPError

    with _explained(repository):
        try:
            found = HfApi().model_info(repository, timeout=SECONDS_TO_WAIT_FOR_THE_HUB)
        except HfHubHTTPError as error:
            if error.response.status_code in NOT_SERVED:
                return []
            raise
    return [file.rfilename for file in found.siblings or ()]


def download(files: Sequence[RemoteFile], target: Path, progress: Callable[[int, int], None]) -> None:
    """`progress` is told the bytes that are here and the bytes in all."""
    total = sum(file.size for file in files)
    before = 0

    def advance(size: int) -> None:
        progress(min(before + size, total - 1), total)

    target.mkdir(exist_ok=True)
    try:
        for file in files:
            with _explained(file.repository):
                _download(file, target / PurePosixPath(file.name).name, advance)
            before += file.size
    finally:
        progress(total, total)


def _download(file: RemoteFile, path: Path, advance: Callable[[int], None]) -> None:
    from huggingface_hub.file_download import http_get
    from huggingface_hub.utils._headers import build_hf_headers

    if path.exists() and _is_whole(path, file):
        return
    # Named after its version, so that the start of an old file never gets the end of a new one.
    part = path.with_name(f"{path.name}.{hashlib.sha256(file.etag.encode()).hexdigest()[:12]}.part")
    with part.open("ab") as stream:
        advance(stream.tell())
        bar: Any = partial(_Bar, lambda: advance(stream.tell()))
        size = file.size or None
        http_get(
            file.url, stream, resume_size=stream.tell(), expected_size=size, headers=build_hf_headers(), tqdm_class=bar
        )
    if not _is_whole(part, file):
        part.unlink()
        raise ModelError(f"{file.name} of {file.repository} arrived damaged: run `tars models fetch` to try again.")
    part.replace(path)


def _is_whole(path: Path, file: RemoteFile) -> bool:
    """The hub's ETag is a large file's SHA-256 and a small file's git id. A mirror's may be neither."""
    size = path.stat().st_size
    if not re.fullmatch(r"[0-9a-f]{40}|[0-9a-f]{64}", file.etag):
        return file.size in (0, size)
    digest = hashlib.sha256() if len(file.etag) == 64 else hashlib.sha1(b"blob %d\0" % size)
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: digest).hexdigest() == file.etag


class _Bar:
    """Takes the place of the bar that the library would draw."""

    def __init__(self, moved: Callable[[], None], **_: object) -> None:
        self._moved = moved

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def update(self, _: int) -> None:
        self._moved()


@contextmanager
def _explained(repository: str) -> Iterator[None]:
    from huggingface_hub.errors import HFValidationError, OfflineModeIsEnabled

    logging.getLogger("huggingface_hub").setLevel(logging.CRITICAL)  # it writes each retry to the screen
    try:
        yield
    except ModelError:
        raise
    except HFValidationError as error:
        raise ModelError(f"{repository!r} is neither a folder nor a name on the hub: check the spelling.") from error
    except OfflineModeIsEnabled as error:
        raise ModelError(
            f"Cannot download {repository} while HF_HUB_OFFLINE is set: unset it, or use `tars models install FOLDER`."
        ) from error
    except Exception as error:  # the library passes on those of its HTTP client, of TLS and of the disk
        cause = one_line(str(error).partition("\n")[0]).rstrip(".") or type(error).__name__
        check = "HF_ENDPOINT" if os.environ.get("HF_ENDPOINT") else "the connection"
        raise ModelError(
            f"Cannot download {repository} ({cause}): check {check} and run `tars models fetch`, "
            "or use `tars models install FOLDER`."
        ) from error
