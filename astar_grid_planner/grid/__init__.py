"""The map, its frame, map files and cell costs."""
