"""The family of Nav2's NavFn: a wave of potential from the start, and a descent from the goal."""
