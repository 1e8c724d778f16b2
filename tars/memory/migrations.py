"""The ledger's format. Script N takes a ledger from version N-1 to N; a released one is never edited."""

from pathlib import Path

MIGRATIONS = [path.read_text("utf-8") for path in sorted((Path(__file__).parent / "schema").glob("*.sql"))]
