"""Each camera's thread, and the loop's side of it."""
