"""The `astar-grid` command."""
