"""Colours, pictures and counters that every front end shares."""
