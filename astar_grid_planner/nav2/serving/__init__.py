"""What the nodes that plan for a running Nav2 decide. It reads messages by their fields alone."""
