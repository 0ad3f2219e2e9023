"""What a text claims about tests, linters, builds and gates."""
