"""The ledger's format. Script N takes a ledger from version N-1 to N; a released one is never edited."""

from pathlib import Path

from tars.errors import StoreError

MIGRATIONS = [path.read_text("utf-8") for path in sorted((Path(__file__).parent / "schema").glob("*.sql"))]


def check_known(ledger: Path, version: int) -> None:
    if version > len(MIGRATIONS):
        raise StoreError(f"{ledger} was written by a newer TARS: upgrade to open it.")
