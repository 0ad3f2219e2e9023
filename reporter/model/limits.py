"""The limits on input, set well above real use. The manual states them."""

MIB = 1 << 20

MAX_LINE_BYTES = 64 * MIB
MAX_DOCUMENT_BYTES = 256 * MIB
MAX_DECOMPRESSED_BYTES = 2048 * MIB
MAX_YAML_BYTES = 1 * MIB
MAX_YAML_NODES = 200_000
MAX_NESTING = 200
