"""The files of VectorStep."""
