"""One module for each game. `registry` names them."""
