"""The live comparison with Nav2."""
