"""What people say of their own life and work, and whether one such statement replaces another."""
