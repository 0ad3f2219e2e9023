"""What git says about the repository around a bundle."""
