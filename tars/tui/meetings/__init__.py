"""Meetings that were heard or imported: their list, and each with its notes beside its transcript."""
