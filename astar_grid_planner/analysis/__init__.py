"""Runs, explanations and comparisons."""
