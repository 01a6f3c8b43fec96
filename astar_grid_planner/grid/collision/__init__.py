"""Contact between a disc or a polygon and the walls."""
