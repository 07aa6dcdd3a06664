"""What a lesson is made of: a script, its timing, a narrator and a stage."""
