"""Programs that follow the manual of release 07869c1 keep working. Wording and Turncrier's own draws may change."""
