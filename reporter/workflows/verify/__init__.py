"""`reporter sign` and `reporter verify`."""
