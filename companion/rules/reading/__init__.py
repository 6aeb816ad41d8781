"""Reads and checks what a person wrote: names, values, and a combatant's keys."""
