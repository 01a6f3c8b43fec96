"""What is drawn in RViz, and what is clicked there."""
