"""A View to the screen, the phone, the terminal or a voice. Knows no rules."""

import os

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # it would land in the middle of --json output
