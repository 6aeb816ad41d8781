"""Pixels to cards. Opens no device and knows no rules."""
