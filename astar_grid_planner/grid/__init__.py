"""The map, its cell costs, keepout zones and collision."""
