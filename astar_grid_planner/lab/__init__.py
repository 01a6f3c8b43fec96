"""The lab session and its lessons."""
