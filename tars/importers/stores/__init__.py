"""Other memory systems' stores."""
