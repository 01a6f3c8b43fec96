"""Nav2's parameters, costmaps and answers as data. None of it needs ROS."""
