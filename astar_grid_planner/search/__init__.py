"""Best-first search over any states. Start with textbook.py."""
