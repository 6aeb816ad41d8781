import sys


def to_stderr(notice: str) -> None:
    print(f"turncrier: {notice}", file=sys.stderr)
