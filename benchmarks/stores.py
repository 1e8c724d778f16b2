"""Imports other systems' stores, and checks what recall finds in each: `python benchmarks/stores.py --data DIR`.

DIR/expected.jsonl has a line for each check: a `store`, a `query`, and text that the top five `finds` or `never` holds.
"""

import argparse
import io
import json
import os
import sys
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

from tars.cli.commands import app


def run(*arguments: str) -> str:
    with redirect_stdout(io.StringIO()) as printed:
        app([*arguments, "--json"], standalone_mode=False)
    return json.dumps(json.loads(printed.getvalue()), ensure_ascii=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    checks = [json.loads(line) for line in (data / "expected.jsonl").read_text(encoding="utf-8").splitlines()]
    held = 0
    for store in dict.fromkeys(check["store"] for check in checks):
        with TemporaryDirectory() as home:
            os.environ["TARS_HOME"] = home
            run("import", str(data / store))
            for check in (each for each in checks if each["store"] == store):
                hits = run("recall", check["query"], "--limit", "5")
                holds = check["finds"] in hits if "finds" in check else check["never"] not in hits
                held += holds
                print("ok    " if holds else "FAILED", store, check["query"], flush=True)
    print(f"{held} of {len(checks)} hold")
    sys.exit(held != len(checks))


if __name__ == "__main__":
    main()
