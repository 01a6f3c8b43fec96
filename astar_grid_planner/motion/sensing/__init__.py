"""What a base knows of where it is and of what lies around it."""
