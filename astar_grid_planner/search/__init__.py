"""The readable search, the compiled kernels, presets, smoothing and the Planner."""
