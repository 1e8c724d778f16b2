"""Exchanging a persona's changes with other machines, through a folder or S3-compatible storage."""
