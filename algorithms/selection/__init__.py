"""Judging clusterings and choosing between them. Arrays in, numbers out."""
