"""Draws cards and table tops with OpenCV alone, for the simulated table and for training."""
