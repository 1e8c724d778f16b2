"""Other memory systems' tools, each a thin adapter over the core."""
