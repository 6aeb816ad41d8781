"""Reads the dice in one picture."""
