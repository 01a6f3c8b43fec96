"""What the launch files start, and how.

`demo`, `drive`, `lab`, `compare` and `nav2` decide which nodes to start, and import no ROS.
Only `actions` and `probe` do: they ask ROS the questions and start what was decided.
"""
