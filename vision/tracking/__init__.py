"""Sightings over time to the cards that have newly been laid."""
