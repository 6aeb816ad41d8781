"""The fight and the table's status in words, for each audience."""
