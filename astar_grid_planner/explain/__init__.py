"""Why this path, why not another, and why none."""
