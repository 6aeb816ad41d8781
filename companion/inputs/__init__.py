"""What the table's own devices mean, as commands."""
