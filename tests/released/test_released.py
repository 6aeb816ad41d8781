import json
import re

import pytest

from tests.released.calls import CALLS, HERE

ADDED_TO_THE_STATE = ("question", "combatants", "error_code")
CHOICES = re.compile(": choose from |, with one of ")


def known_part(answer, recorded):
    """The answer less the keys that have been added since."""
    if isinstance(answer, dict) and isinstance(recorded, dict):
        # A fight's states are recorded as changes, so there an old key that is extra is a difference.
        changes = "revision" in answer or "error" in answer
        kept = [key for key in answer if key in recorded or (changes and key not in ADDED_TO_THE_STATE)]
        return {key: known_part(answer[key], recorded.get(key)) for key in kept}
    if isinstance(answer, str) and isinstance(recorded, str) and CHOICES.search(recorded):
        now, then = (re.split(f"{CHOICES.pattern}|, ", text.strip()) for text in (answer, recorded))
        return recorded if [part for part in now if part in then] == then else answer  # the choices may grow
    if isinstance(answer, str) and "The round, first to last" in answer:
        return re.sub(r"(?m)^sr[456] .*\n", "", answer)  # `compare` has gained rows
    if isinstance(answer, list) and isinstance(recorded, list) and len(answer) == len(recorded):
        return list(map(known_part, answer, recorded))
    return answer


@pytest.mark.parametrize("name", CALLS)
def test_the_answers_are_those_of_the_first_release(name, tmp_path):
    recorded = list(map(json.loads, (HERE / f"answers/{name}.jsonl").read_text().splitlines()))
    assert known_part(CALLS[name](tmp_path), recorded) == recorded
