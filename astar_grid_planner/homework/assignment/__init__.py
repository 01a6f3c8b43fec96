"""What a lecturer asks for: the tasks, their file, and the handout for students."""
