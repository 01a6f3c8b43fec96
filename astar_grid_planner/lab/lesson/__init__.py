"""The lesson for someone who has never seen A*. Its figures and answers come from searching."""
