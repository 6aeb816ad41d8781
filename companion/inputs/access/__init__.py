"""Who may speak for the GM, and who for a character."""
