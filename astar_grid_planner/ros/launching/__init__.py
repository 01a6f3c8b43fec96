"""What the launch files start, and how.

`demo`, `drive`, `lab` and `compare` decide which nodes to start, and import no ROS.
Only `actions` and `probe` do: they ask ROS the questions and start what was decided.
"""
