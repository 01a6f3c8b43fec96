"""Slides and animations of a search. Both are made of the same pages."""
