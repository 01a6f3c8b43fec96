"""File formats, and the shipped scenes."""
