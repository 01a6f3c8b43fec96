"""Spaces for a body that has corners and a turning radius: Hybrid-A* and the state lattice."""
