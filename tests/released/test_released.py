import json

import pytest

from companion import cli
from tests.released.calls import CALLS, HERE


def recorded(name):
    return list(map(json.loads, (HERE / f"answers/{name}.jsonl").read_text().splitlines()))


@pytest.mark.parametrize("name", CALLS)
def test_the_answers_are_those_of_the_release(name, tmp_path):
    assert list(CALLS[name](tmp_path)) == recorded(name)


@pytest.mark.parametrize(("program", "flags"), recorded("flags"))
def test_a_program_keeps_its_flags(program, flags, capsys):
    with pytest.raises(SystemExit):
        cli.main([program, "--help"])
    listed = capsys.readouterr().out
    assert [flag for flag in flags if flag not in listed] == []  # argparse takes the start of a flag for all of it
