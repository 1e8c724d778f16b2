"""Registering TARS with other assistants, and checking those registrations."""
