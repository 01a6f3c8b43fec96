"""The families of spaces, behind the one interface of family.py."""
