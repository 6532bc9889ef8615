"""What is asked of a finished run: who is central, what sets a group apart, and what the vectors know."""
