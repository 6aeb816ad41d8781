"""Commands: what they are, how they are typed, what each does, and their history."""
