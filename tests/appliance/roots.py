"""Debian roots and wheelhouses for the two proofs. Each is built once and kept in the work folder."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
PYTHONS = {"bookworm": "3.11", "trixie": "3.13"}


def run(*command, **options):
    return subprocess.run([str(part) for part in command], check=True, **options)


def debian(release, target, packages, *flags):
    if not target.exists():
        part = target.with_name(target.name + "-part")
        run("rm", "-rf", "--one-file-system", part)
        skip = "--dpkgopt=path-exclude=/usr/share/doc/*"
        run(
            "mmdebstrap",
            "--quiet",
            skip,
            f"--include={packages}",
            *flags,
            release,
            part,
            "http://deb.debian.org/debian",
        )
        part.rename(target)
    return target


def pip_for(release, machine, verb, *arguments):
    """pip, choosing wheels for another Python and processor."""
    glibcs = [f"--platform=manylinux_2_{minor}_{machine}" for minor in (34, 28, 27, 17)] + [
        f"--platform=manylinux2014_{machine}"
    ]
    run(
        sys.executable,
        "-m",
        "pip",
        verb,
        "--quiet",
        "--only-binary=:all:",
        f"--python-version={PYTHONS[release]}",
        *glibcs,
        *arguments,
    )


def passed(text):
    print(f"ok: {text}", flush=True)
