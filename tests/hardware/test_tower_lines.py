import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.tower_lines import LONGEST_LINE, TowerLines


def rolls(*pieces, lines=None):
    lines = lines or TowerLines()
    return [int(heard.text) for piece in pieces for heard in lines.feed(piece) if heard.kind == "roll"]


@pytest.mark.parametrize("end", [b"\n", b"\r", b"\r\n"])
@pytest.mark.parametrize(
    "line",
    [
        b"7",
        b"ROLL 7",
        b"ROLL:7",
        b"d12:7",
        b"d12=7",
        b"You rolled : 7",
        b'{"roll": 7}',
        b"ROLL d12 7",
        b"ROLL d12 7 seq=42",
        b" roll 07 ",
        b"Roll state: ROLLING value: 3\nRoll state: ON_FACE value: 7",
    ],
)
def test_results(line, end):
    assert rolls(line + end) == [7]


@pytest.mark.parametrize(
    "line",
    [
        b"0",
        b"13",
        b"7.5",
        b"-3",
        b"ROLL d20 7",
        b"Battery: 7",
        b"COCKED",
        b"PING",
        b"# 7",
        b"DROP",
        b"HELLO d12-tower 1",
        b"7 7",
        b"x7",
        b"\xff7",
        b"Roll state: ON_FACE value: 7",
        b"Roll state: ROLLING value: 7\nRoll state: HANDLING value: 7\nRoll state: ON_FACE value: 7",
    ],
)
def test_no_results(line):
    assert rolls(line + b"\n") == []


def test_a_bad_line_is_named_and_chatter_is_not():
    heard = TowerLines().feed(b"PING\nBattery level: 80\nROLL 13\nROLL d20 7\n\xfe\xff\n")
    assert [one.text for one in heard] == [
        "13 is not a face of a d12",
        "'ROLL d20 7' is not a d12 roll",
        "noise on the line: check the cable and the baud rate",
    ]


def test_only_a_repeated_seq_is_a_duplicate():
    assert (
        rolls(b"7\n7\nROLL d12 7 seq=1\nROLL d12 7 seq=1\nROLL d12 7 seq=2\nHELLO d12-tower 1\nROLL d12 7 seq=2\n")
        == [7] * 5
    )


def test_a_bare_number_just_after_opening_may_be_a_tail():
    lines = TowerLines()
    lines.joined_mid_line()
    assert rolls(b"2\n2\n", lines=lines) == [2]


def test_the_tail_of_an_endless_line_is_no_roll():
    assert rolls(b"x" * 1000, b"7\n8\n") == [8]


@given(st.lists(st.integers(1, 12)), st.integers(1, 9))
def test_however_the_bytes_are_cut_the_rolls_are_the_same(faces, size):
    data = b"".join(b"%d\r\n" % face for face in faces)
    assert rolls(*(data[start : start + size] for start in range(0, len(data), size))) == faces


@given(
    st.lists(
        st.binary(max_size=300)
        | st.sampled_from([b"ROLL ", b"d12 ", b"seq=", b"\n", b"9" * 150, b"1", b"Roll state: "])
    )
)
def test_noise_gives_no_impossible_roll_and_fills_no_memory(pieces):
    lines = TowerLines()
    assert set(rolls(*pieces, lines=lines)) <= set(range(1, 13))
    assert len(lines._partial) <= LONGEST_LINE
    assert rolls(b"\nROLL 5\n", lines=lines)[-1] == 5


def test_the_list_of_dice_that_the_pixels_example_prints_is_no_alarm():
    assert TowerLines().feed(">>>> Würfel (0x1A2B3C4D)\r\n<<<<\r\n".encode()) == []
