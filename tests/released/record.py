"""Records a release's answers: python -m tests.released.record CHECKOUT"""

import json
import os
import sys
import tempfile
from pathlib import Path

from tests.released.calls import CALLS, HERE, flags
from tests.support import process


def answers(call):
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_STATE_HOME"] = os.environ["XDG_CONFIG_HOME"] = scratch
        return "".join(json.dumps(answer, ensure_ascii=False) + "\n" for answer in call(Path(scratch)))


def main(checkout):
    process.ROOT = Path(checkout)
    for call in (*CALLS.values(), flags):
        text = answers(call)
        assert text == answers(call), f"what `{call.__name__}` answers rests on chance"
        (HERE / f"answers/{call.__name__}.jsonl").write_text(text)


if __name__ == "__main__":
    main(*sys.argv[1:])
