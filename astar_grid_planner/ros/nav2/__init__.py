"""Nodes beside a real Nav2: they plan for it, watch it, and compare with it."""
