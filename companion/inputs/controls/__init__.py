"""The buttons and the screen at the table."""
