"""Mark a student's A*, and say what is wrong with it. Start with `marking.py`."""
