"""What a system does to a party, found by playing it."""
