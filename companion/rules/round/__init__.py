"""The course of one round: its deal, its turns, and what the GM may rule or correct in it."""
