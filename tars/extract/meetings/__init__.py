"""A meeting's notes. `hearing` scores each turn, `selection` chooses the notes, and `write_up` words each."""
