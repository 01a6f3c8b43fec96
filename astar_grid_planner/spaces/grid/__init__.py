"""The family of cells, for a point or a disc."""
