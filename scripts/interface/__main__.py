"""Record what the interface has gained, and write docs/reference.md. It refuses to drop anything."""

import os
import sys
import tempfile
from pathlib import Path

from scripts.interface import RECORD, REFERENCE, broken, recorded


def main():
    with tempfile.TemporaryDirectory() as folder:
        # As in the test: no models, and nothing of the user's.
        scratch = dict.fromkeys(("HOME", "USERPROFILE", "APPDATA", "XDG_CONFIG_HOME", "TARS_CACHE"), f"{folder}/user")
        os.environ.update(scratch, HF_HUB_OFFLINE="1", PYTHON_KEYRING_BACKEND="keyring.backends.fail.Keyring")
        from scripts.interface.promises import promises
        from scripts.interface.reference import reference

        now = promises(Path(folder))
    before = recorded()
    if problems := broken(before, now):
        sys.exit("\n".join(["Nothing was written, since this would break a release's callers:", *problems]))
    RECORD.write_text("".join(f"{line}\n" for line in sorted(now)), encoding="utf-8")
    REFERENCE.write_text(reference(), encoding="utf-8")
    print(f"Recorded {len(now):,} promises, {len(now - before):,} of them new, and wrote {REFERENCE.name}.")


main()
