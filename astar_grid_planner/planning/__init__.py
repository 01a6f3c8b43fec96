"""From a map, a model and two places to a path."""
