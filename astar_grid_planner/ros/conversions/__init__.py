"""Messages and parameters, to and from plain objects."""
