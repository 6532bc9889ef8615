"""What the factorisation methods are made of."""
