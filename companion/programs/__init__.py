"""One module for each thing that `turncrier` does. Each is imported only when asked for, so that all start quickly."""
