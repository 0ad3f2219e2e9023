"""`reporter enable` and `reporter disable`."""
