"""One module for each game, which `registry` names, and for what several of them share."""
