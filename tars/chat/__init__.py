"""Talking with a persona. `conversation.Chat` is the way in, and `shapes` is what it gives a front end."""
