"""A story laid out in a frame and in time."""
