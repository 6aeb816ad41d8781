import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hardware.tower_lines import LONGEST_LINE, Heard, TowerLines


def hear(*pieces, lines=None):
    """A piece is bytes, or the seconds of a pause, in which reads time out. A short pause ends them all."""
    lines, now, heard = lines or TowerLines(), 0.0, []
    for piece in (*pieces, 0.1):
        if isinstance(piece, bytes):
            heard += lines.feed(piece, now)
            continue
        for _ in range(round(piece * 10)):
            now += 0.1
            heard += lines.feed(b"", now)
    return heard


def rolls(*pieces, lines=None):
    return [int(heard.text) for heard in hear(*pieces, lines=lines) if heard.kind == "roll"]


def uniform(rng, size):
    return rng.randbytes(size)


def mostly_printable(rng, size):
    return bytes(rng.choices(range(256), [100 if 32 <= n < 127 or n in b"\r\n" else 1 for n in range(256)], k=size))


def short_printable_lines(rng, size):
    return bytes(rng.choices(bytes(range(32, 127)) + b"\n" * 20, k=size))


def wrong_baud_rate(rng, size):
    """What a UART makes of a tower's own lines, when its bits are longer or shorter than the tower's."""
    received = bytearray()
    while len(received) < size:
        bit = rng.choice([1 / 12, 1 / 2, 0.65, 1.54, 2, 3, 6, 12])
        sent = b"".join(rng.choice([b"%d\r\n", b"ROLL d12 %d\r\n"]) % rng.randint(1, 12) for _ in range(20))
        levels = [level for byte in sent for level in (0, *(byte >> n & 1 for n in range(8)), 1)]
        start = 0
        while start + 10 * bit < len(levels):
            if levels[int(start)]:
                start = int(start) + 1
            else:
                received.append(sum(levels[int(start + (n + 1.5) * bit)] << n for n in range(8)))
                start += 9.5 * bit
    return bytes(received[:size])


NOISES = [uniform, mostly_printable, short_printable_lines, wrong_baud_rate]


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
        b"101",
        b"ROLL d12 13",
        b"d6:7",
        b"ROLL d1 1",
        b"ROLL d0 1",
        b"ROLL d101 7",
        b"7.5",
        b"-3",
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


@pytest.mark.parametrize(
    ("line", "face", "sides"),
    [
        (b"ROLL d20 17", "17", 20),
        (b"d20: 17 seq=3", "17", 20),
        (b"roll D2 2 seq=3", "2", 2),
        (b"d100=100", "100", 100),
        (b"100", "100", None),
        (b"ROLL 17", "17", None),
    ],
)
def test_a_result_says_which_die_if_its_line_does(line, face, sides):
    assert hear(line + b"\n") == [Heard("roll", face, sides)]


def test_a_bad_line_is_named_and_chatter_is_not():
    heard = hear(b"PING\nBattery level: 80\nROLL d12 13\nROLL 101\nROLL d200 7\n\xfe\xff\n")
    assert [one.text for one in heard] == [
        "13 is not a face of a d12",
        "101 is not a face of any die",
        "a die has 2 to 100 sides, not 200",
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
    tail, whole = hear(b"2\n2\n", lines=lines)
    assert ("not counted" in tail.text, whole) == (True, Heard("roll", "2"))


def test_the_tail_of_an_endless_line_is_no_roll():
    assert rolls(b"x" * 1000, b"7\nROLL 8\n") == [8]


@pytest.mark.parametrize("noise", NOISES)
@pytest.mark.parametrize("seed", range(3))
def test_noise_never_counts_and_a_clean_line_after_it_does(noise, seed):
    rng = random.Random(seed)
    data, pieces = noise(rng, 1_500_000 if noise is uniform else 100_000), []
    for start in range(0, len(data), 500):
        pieces += [data[start : start + 500], *rng.choices([0, 0.2], [9, 1])]
    assert [one for one in hear(*pieces) if one.kind in ("roll", "drop")] == []
    assert rolls(data[:5000] + b"\n", 1.5, b"7\r\n", b"12\r\n") == [7, 12]


@pytest.mark.parametrize("clean_again", [1.5, b"\r\nHELLO d12-tower 1\r\n", b"HELLO\n", b"\nPING\n"])
def test_a_bare_number_counts_after_a_boot_loaders_noise(clean_again):
    assert rolls(b"\x00\xe0r\n\x8c\xfel", clean_again, b"7\n", b"8\n") == [7, 8]


@pytest.mark.parametrize(
    "pieces",
    [
        (b"\xfe\n7\n",),
        (b"7\n", b"\xfe"),
        (b"7\n", b"k]~2\n"),
        (b"\xfe\n#x\n", 0.5, b"7\n"),
        (b"\xfe\n", 2, b"7", 2, b"\n"),
        (b"\xfe\n", 2, b"7\nq"),
    ],
)
def test_a_bare_number_beside_noise_is_told_of_and_not_counted(pieces):
    assert [one for one in hear(*pieces) if one.kind != "noise"] == [
        Heard("bad", "a 7 amid noise was not counted: roll again")
    ]


def test_a_sketchs_own_words_are_no_noise():
    assert rolls(b"Rolling...\n7\nDone!\nROLL 130\n0\n8\nBattery: 80\n") == [7, 8]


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
    assert set(rolls(*pieces, lines=lines)) <= set(range(1, 101))
    assert len(lines._partial) <= LONGEST_LINE
    assert rolls(b"\nROLL 5\n", lines=lines)[-1] == 5


def test_the_list_of_dice_that_the_pixels_example_prints_is_no_alarm():
    assert hear(">>>> Würfel (0x1A2B3C4D)\r\n<<<<\r\n".encode()) == []
