"""Collect the queries of a real Nav2, replay them, and set its answers beside ours."""
