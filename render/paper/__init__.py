"""What a paper quotes of a run: its tables, its numbers, its methods and their references."""
