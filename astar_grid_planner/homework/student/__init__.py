"""Run a search that a student wrote, in a process of its own, and follow what it does."""
