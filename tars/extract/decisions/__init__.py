"""Whether a meeting's decision reverses an earlier one, repeats it or stands beside it."""
