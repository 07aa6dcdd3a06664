"""One reader for each file format. Each takes bytes, never a path, so no name is ever a pattern
or an address."""
