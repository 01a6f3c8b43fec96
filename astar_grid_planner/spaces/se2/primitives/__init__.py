"""The motion primitives of a vehicle."""
