"""Maps that arrive as messages. None of it needs ROS."""
