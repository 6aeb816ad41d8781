"""The sound cards that can play."""

import re
from contextlib import suppress
from pathlib import Path

CARDS = Path("/proc/asound")


def outputs() -> dict[str, str]:
    """What each is called, by its ALSA device. `sysdefault` converts to whatever a card needs, the Pi's HDMI too."""
    with suppress(OSError):
        cards = re.findall(r"(?m)^ *(\d+) \[(\S+) *\]: .*? - (.*)$", (CARDS / "cards").read_text(errors="replace"))
        return {f"sysdefault:CARD={id}": name for n, id, name in cards if any((CARDS / f"card{n}").glob("pcm*p"))}
    return {}
