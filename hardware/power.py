"""Whether the Pi's supply has sagged."""

import re
import subprocess
from contextlib import suppress
from pathlib import Path

_NOW, _SINCE_BOOT = 1 << 0, 1 << 16  # bits of `vcgencmd get_throttled`


def under_voltage() -> str | None:
    """What is wrong, or "" if nothing is, or None if this machine cannot tell."""
    with suppress(OSError, subprocess.TimeoutExpired):
        answer = subprocess.run(["vcgencmd", "get_throttled"], capture_output=True, text=True, timeout=3).stdout
        if found := re.search(r"throttled=(0x[0-9a-f]+)", answer):
            flags = int(found[1], 16)
            return (
                "under-voltage now"
                if flags & _NOW
                else "there has been under-voltage since boot"
                if flags & _SINCE_BOOT
                else ""
            )
    for sensor in Path("/sys/class/hwmon").glob("*"):
        with suppress(OSError):
            if (sensor / "name").read_text().strip() == "rpi_volt":
                return "under-voltage now" if (sensor / "in0_lcrit_alarm").read_text().strip() == "1" else ""
    return None
