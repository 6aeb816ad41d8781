"""The table's own screen, through pygame: what is drawn on it, and what its keys and taps ask for."""

import sys

if "pkg_resources" not in sys.modules:  # pygame does as well without it, and it takes 6 MB
    sys.modules["pkg_resources"] = None  # type: ignore[assignment]
    try:
        import pygame  # noqa: F401
    finally:
        del sys.modules["pkg_resources"]
