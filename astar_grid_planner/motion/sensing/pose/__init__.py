"""Where the base is: on the map, and in its own recent past."""
