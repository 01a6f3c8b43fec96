"""How the states of a family are shown."""


class View:
    """The default shows each state at its pose."""
