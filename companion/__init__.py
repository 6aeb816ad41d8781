"""The game: rules, commands, storage, views and the one loop. The only package that imports the others."""
