"""Health and counters: what a game declares of them, and how they change."""
