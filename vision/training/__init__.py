"""Draws training pictures and fits the nets. Needs the `train` extra; nothing at run time imports it."""
