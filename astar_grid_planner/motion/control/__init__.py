"""Turn a path into commands for a base, and stop it before it can touch anything."""
