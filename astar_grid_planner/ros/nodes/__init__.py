"""The nodes, which wire topics to the plain objects of the core."""
