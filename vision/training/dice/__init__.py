"""Draws dice of every make, and trains the nets that read them."""
