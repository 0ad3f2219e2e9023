"""The files of a proposal folder."""
