"""The table's own screen, through pygame: what is drawn on it, and what its keys and taps ask for."""
