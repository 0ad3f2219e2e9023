"""Which files, and which sessions in them, are read."""
