"""The compiled search over poses."""
