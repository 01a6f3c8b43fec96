"""The robots of the lessons. They keep exactly to a path, and a separate check finds contact."""
