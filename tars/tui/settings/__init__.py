"""Setting TARS up, and changing its settings, colours and keys."""
