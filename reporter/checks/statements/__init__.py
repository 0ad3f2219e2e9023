"""What agents and authors said, against what the evidence shows."""
