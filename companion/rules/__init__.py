"""The initiative systems. Pure: no I/O, no clock, and no randomness but the fight's own."""
