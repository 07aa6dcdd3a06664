"""Project files: many lessons, built incrementally, checked and verified."""
