import os
import statistics
import subprocess
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
import onnxruntime

RELEASE = "07869c1"


@contextmanager
def unpacked(commit):
    """Gives a folder with that commit's files."""
    with tempfile.TemporaryDirectory() as tree:
        archive = subprocess.check_output(["git", "archive", commit], cwd=Path(__file__).parents[2])
        subprocess.run(["tar", "-x", "-C", tree], input=archive, check=True)
        yield tree


def baseline_from(path):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    net = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    return partial(
        net.run,
        None,
        {net.get_inputs()[0].name: np.random.default_rng(0).random(net.get_inputs()[0].shape, np.float32)},
    )


def cpu_milliseconds(process):
    ticks = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()[11:13]
    return sum(map(int, ticks)) * 1000 / os.sysconf("SC_CLK_TCK")


def cpu_milliseconds_of(work):
    started = time.process_time()
    work()
    return (time.process_time() - started) * 1000


def milliseconds(work):
    started = time.perf_counter()
    work()
    return (time.perf_counter() - started) * 1000


def compare(title, jobs, baseline):
    """The two take turns, so that both meet the same load on the machine."""
    ours, theirs = [], []
    for number, job in enumerate(jobs):
        ours.append(cpu_milliseconds_of(job))
        if baseline and number % 5 == 0:
            theirs.append(cpu_milliseconds_of(baseline))
    own, other = statistics.median(ours), statistics.median(theirs or [0])
    print(f"{title}: {own:.2f} ms" + (f"; baseline {other:.1f} ms, {other / own:.1f} times as long" if theirs else ""))


def summary(times):
    return f"median {statistics.median(times):.1f} ms, worst of {len(times)} {max(times):.1f} ms"


def status(key, process="self"):
    """A number from /proc, such as VmRSS in kB."""
    with Path(f"/proc/{process}/status").open() as lines:
        return next(int(line.split()[1]) for line in lines if line.startswith(key + ":"))
