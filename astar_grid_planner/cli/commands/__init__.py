"""One module for each subcommand. Only the one that is chosen is imported."""
