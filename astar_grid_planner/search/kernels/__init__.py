"""The compiled searches on a grid. layout.py draws how they pack their data."""
