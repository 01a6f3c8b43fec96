"""The map, its frame and files, the shipped scenes, cell costs and collision."""
