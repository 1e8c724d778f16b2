"""A file that only grows, and is read anywhere while it does: plain, or sealed piece by piece."""

import os
import struct
import threading
from bisect import bisect_right
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple

from tars.encryption import SEAL_BYTES, Key
from tars.errors import LockedError

# Before each sealed piece: how many bytes it holds, and how many zeros follow them.
_HEADER = struct.Struct("<IQ")


class Tape:
    def __init__(self, path: Path) -> None:
        self.path = path

    def append(self, content: bytes, *, zeros: int = 0, sync: bool = False) -> None:
        """The zeros come after the content, and take no room on most disks."""
        with self.path.open("ab") as file:
            self._write(file, content, zeros)
            if sync:
                file.flush()
                os.fsync(file.fileno())

    def size(self) -> int:
        return self.path.stat().st_size

    def read(self, start: int, most: int) -> bytes:
        with self.path.open("rb") as file:
            file.seek(start)
            return file.read(most)

    def erase(self, start: int, end: int) -> None:
        """At least these bytes read as zeros from now on."""
        self._overwrite(start, min(end, self.size()))

    def _overwrite(self, start: int, end: int) -> None:
        with self.path.open("r+b") as file:
            file.seek(start)
            file.write(bytes(max(end - start, 0)))
            file.flush()
            os.fsync(file.fileno())

    def _write(self, file: BufferedIOBase, content: bytes, zeros: int) -> None:
        file.write(content)
        if zeros:
            file.truncate(file.tell() + zeros)


class _Piece(NamedTuple):
    start: int  # in the plain bytes
    end: int
    offset: int  # of its header in the file
    length: int  # with its header


class SealedTape(Tape):
    """A piece that a crash cut short is not there, and one that is damaged reads as zeros."""

    def __init__(self, path: Path, key: Key) -> None:
        super().__init__(path)
        self._key = key
        self._pieces = [_Piece(0, 0, 0, 0)]
        self._lock = threading.Lock()

    def size(self) -> int:
        return self._last().end

    def read(self, start: int, most: int) -> bytes:
        end = min(start + most, self.size())
        content = bytearray()
        number = bisect_right(self._pieces, start, key=lambda piece: piece.end)
        with self.path.open("rb") as file:
            while (at := start + len(content)) < end:
                piece = self._pieces[number]
                wanted = min(end, piece.end) - at
                content += (self._unseal(file, piece) or b"")[at - piece.start :][:wanted].ljust(wanted, b"\0")
                number += 1
        return bytes(content)

    def erase(self, start: int, end: int) -> None:
        self._last()
        for piece in self._pieces:
            if piece.start < end and start < piece.end and piece.length > _HEADER.size + SEAL_BYTES:
                self._overwrite(piece.offset + _HEADER.size, piece.offset + piece.length)

    def _write(self, file: BufferedIOBase, content: bytes, zeros: int) -> None:
        last = self._last()
        if file.tell() > (whole := last.offset + last.length):
            file.truncate(whole)
        header = _HEADER.pack(len(content), zeros)
        file.write(header + self._key.seal(content, _context(header, last.end)))

    def _unseal(self, file: BufferedIOBase, piece: _Piece) -> bytes | None:
        file.seek(piece.offset)
        stored = file.read(piece.length)
        try:
            return self._key.unseal(stored[_HEADER.size :], _context(stored[: _HEADER.size], piece.start))
        except LockedError:
            return None

    def _last(self) -> _Piece:
        """Takes in the pieces that were written since the last look."""
        with self._lock, self.path.open("rb") as file:
            written = file.seek(0, os.SEEK_END)
            while True:
                last = self._pieces[-1]
                offset = file.seek(last.offset + last.length)
                if len(header := file.read(_HEADER.size)) < _HEADER.size:
                    return last
                count, zeros = _HEADER.unpack(header)
                piece = _Piece(last.end, last.end + count + zeros, offset, _HEADER.size + SEAL_BYTES + count)
                # A false count of zeros could make it endless, so that is checked now.
                if offset + piece.length > written or (zeros and self._unseal(file, piece) is None):
                    return last
                self._pieces.append(piece)


def open_tape(path: Path, key: Key | None) -> Tape:
    return SealedTape(path, key) if key else Tape(path)


def _context(header: bytes, start: int) -> bytes:
    """Binds a piece to its length and its place."""
    return header + start.to_bytes(8)
