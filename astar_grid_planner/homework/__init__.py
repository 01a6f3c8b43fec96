"""Run students' files, and mark them."""
