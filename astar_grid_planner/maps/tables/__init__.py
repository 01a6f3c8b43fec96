"""Maps that are mazes or tables of numbers."""
