"""Runs, benchmarks and comparisons of our own searches."""
