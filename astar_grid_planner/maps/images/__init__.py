"""Maps that are pictures."""
