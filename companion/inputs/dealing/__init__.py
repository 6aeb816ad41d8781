"""Turns the cards and dice that are seen into commands, or into questions."""
