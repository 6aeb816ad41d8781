"""One picture to sightings of the cards in it."""
