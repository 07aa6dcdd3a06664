"""What every algorithm is: its options, its steps, a run and a result."""
