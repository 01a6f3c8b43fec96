"""NavFn's compiled parts."""
