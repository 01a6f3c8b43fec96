"""What the subcommand check does, with an assignment and without."""
