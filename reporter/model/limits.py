"""The limits on input, set well above real use. The manual states them."""

MIB = 1 << 20

MAX_LINE_BYTES = 64 * MIB
MAX_DOCUMENT_BYTES = 256 * MIB
MAX_DECOMPRESSED_BYTES = 2048 * MIB
MAX_YAML_BYTES = 1 * MIB
MAX_YAML_NODES = 200_000
MAX_NESTING = 200
MAX_STORED_BYTES = 32 * MIB
MAX_LABEL_BYTES = 8 * MIB
MAX_FORK_LABEL_BYTES = 64 * MIB
MAX_SOURCE_BYTES = 1_000_000
"""A larger file of the project is not parsed."""
