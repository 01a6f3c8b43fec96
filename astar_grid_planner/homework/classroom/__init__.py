"""A class as a course platform hands it over, and the marks that go back."""
