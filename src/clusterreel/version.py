"""The version, in a file that an older Python can parse on its way to saying that it is too old."""

__version__ = "0.2.0"
