"""The compiled searches over cells."""
