"""Record a release's answers: python -m tests.released.record CHECKOUT [CALL...]"""

import json
import os
import sys
import tempfile
from pathlib import Path

from tests.released.calls import CALLS, HERE
from tests.support import process


def main(checkout, *names):
    process.ROOT = Path(checkout)
    for name in names or CALLS:
        with tempfile.TemporaryDirectory() as scratch:
            os.environ["XDG_STATE_HOME"] = os.environ["XDG_CONFIG_HOME"] = scratch
            lines = (json.dumps(answer, ensure_ascii=False) + "\n" for answer in CALLS[name](Path(scratch)))
            (HERE / f"answers/{name}.jsonl").write_text("".join(lines))


if __name__ == "__main__":
    main(*sys.argv[1:])
