import statistics
import time
from pathlib import Path


def milliseconds(work):
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def summary(times):
    return f"median {statistics.median(times):.1f} ms, worst of {len(times)} {max(times):.1f} ms"


def status(key, process="self"):
    """A number from /proc, such as VmRSS in kB."""
    with Path(f"/proc/{process}/status").open() as lines:
        return next(int(line.split()[1]) for line in lines if line.startswith(key + ":"))
