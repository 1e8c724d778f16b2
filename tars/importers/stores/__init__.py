"""Other memory systems' stores: a reader for each, and one writer for what they find."""
