"""VectorStep: pipelines of gated steps, as declared and as run."""
