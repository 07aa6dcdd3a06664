"""Pieces that stages are built from. Each is a function or an object that gives marks."""
