"""The game: commands, rules, the journal and the one loop. The only package that imports the others."""
