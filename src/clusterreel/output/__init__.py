"""What a lesson leaves on disk: its files, their manifest, and a store that loses nothing."""
