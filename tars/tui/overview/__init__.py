"""Memory seen whole: by day, as a graph, and in numbers."""
