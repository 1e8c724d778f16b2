"""Locking a persona, and erasing for good."""
