"""The shipped fonts, and a system font for scripts that they lack."""

import subprocess
from functools import lru_cache
from pathlib import Path

FOLDER = Path(__file__).parent / "typeface"
REGULAR, BOLD = FOLDER / "DejaVuSans.ttf", FOLDER / "DejaVuSans-Bold.ttf"
EAST_ASIAN = FOLDER / "DroidSansFallback.ttf"  # Chinese, Japanese and Korean, and nothing else


@lru_cache(maxsize=256)
def stand_in(character: str) -> Path | None:
    """An installed font that has this character, if fontconfig knows one."""
    try:
        found = subprocess.run(
            ["fc-list", "-f", "%{file}\n", f":charset={ord(character):x}:color=false"],
            capture_output=True,
            text=True,
            timeout=2,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    return next((Path(name) for name in sorted(found.stdout.splitlines())), None)
