"""The bundle: typed records, each with a ref to where it was read. Imports nothing else of ours."""
