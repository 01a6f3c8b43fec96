"""A small graph as nodes and edges, for `plot`, the slides and the checker."""
