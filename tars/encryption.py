"""The keys of a locked persona, and sealing bytes with them: Argon2id, then AES-256-GCM, both from `cryptography`."""

import os
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from tars.errors import InputError, LockedError

# Its number stands for the whole recipe, so that a later version can raise the costs and still read this one.
MAGIC = b"TARS\x00\x01"
SALT_BYTES = 16
NONCE_BYTES = 12
TAG_BYTES = 16
_HEADER_BYTES = len(MAGIC) + SALT_BYTES
SEAL_BYTES = _HEADER_BYTES + NONCE_BYTES + TAG_BYTES  # what sealing adds


class _Derived(NamedTuple):
    ledger: bytes
    files: bytes


class Key:
    """All that it writes begins with its salt, so the passphrase alone opens it, on any machine."""

    def __init__(self, passphrase: str, salt: bytes = b"") -> None:
        if not passphrase.strip():
            raise InputError("The passphrase is empty: choose a few words that you will not forget.")
        # Keyboards differ in how they compose an accented letter.
        self._passphrase = unicodedata.normalize("NFC", passphrase).encode("utf-8", "surrogatepass")
        self._salt = salt or os.urandom(SALT_BYTES)

    def for_sqlcipher(self) -> str:
        """A raw key with its salt, as an SQL literal."""
        return f"\"x'{_derive(self._passphrase, self._salt).ledger.hex()}{self._salt.hex()}'\""

    def seal(self, plain: bytes, context: bytes = b"") -> bytes:
        """`context` is not stored, and the same must be given to unseal."""
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        nonce = os.urandom(NONCE_BYTES)
        cipher = AESGCM(_derive(self._passphrase, self._salt).files)
        return MAGIC + self._salt + nonce + cipher.encrypt(nonce, plain, context)

    def unseal(self, sealed: bytes, context: bytes = b"") -> bytes:
        """What any key with this passphrase sealed."""
        from cryptography.exceptions import InvalidTag
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM

        if not is_sealed(sealed):
            raise LockedError("That was not encrypted by this version of TARS, or is damaged.")
        start = _HEADER_BYTES + NONCE_BYTES
        cipher = AESGCM(_derive(self._passphrase, salt_of(sealed)).files)
        try:
            return cipher.decrypt(sealed[_HEADER_BYTES:start], memoryview(sealed)[start:], context)
        except InvalidTag as error:
            raise LockedError("That was encrypted with another passphrase, or is damaged.") from error


def is_sealed(content: bytes) -> bool:
    return content.startswith(MAGIC) and len(content) >= SEAL_BYTES


def salt_of(sealed: bytes) -> bytes:
    return sealed[len(MAGIC) : _HEADER_BYTES]


@lru_cache(maxsize=32)  # it is slow on purpose
def _derive(passphrase: bytes, salt: bytes) -> _Derived:
    from cryptography.hazmat.primitives.kdf.argon2 import Argon2id

    # The second of the settings that RFC 9106 recommends.
    keys = Argon2id(salt=salt, length=64, iterations=3, lanes=4, memory_cost=64 * 1024).derive(passphrase)
    return _Derived(keys[:32], keys[32:])
