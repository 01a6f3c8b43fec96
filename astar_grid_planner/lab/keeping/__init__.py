"""Keep the lab's work from one start to the next."""
