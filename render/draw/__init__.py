"""Marks, and the code that turns them into pixels or vectors."""
