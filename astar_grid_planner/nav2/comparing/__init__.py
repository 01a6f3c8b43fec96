"""Set an answer of one of Nav2's planners beside ours, on the same costmap."""
