"""The stated limits on input. docs/inputs.md lists them; all lie far above real use."""

MIB = 1 << 20

CHUNK_BYTES = MIB // 4
PIECE_BYTES = 8 * MIB
"""About this much JSON makes one unit of work."""

RECORD_BYTES = 64 * MIB
SKIPPED_LINE_BYTES = 256 * MIB
"""A line that is too long costs only itself if it ends within this many further bytes."""

NESTING = 200
WRAPPINGS = 8
"""How many archives and compressions may lie inside each other."""

DOCUMENT_BYTES = 256 * MIB
TEXT_BYTES = 256 * MIB
COLUMNS = 10_000
STRING_LENGTH = 10_000
"""What the @strings of BibTeX may add to one field; each can double the one before it."""
RDF_NESTING = 200
"""Oxigraph recurses, and a few thousand levels end the process."""
CONTEXT_BYTES = 4 * MIB
XML_ENTITY_BYTES = 10_000
YAML_NESTING = 100
YAML_ALIASED_VALUES = 1_000_000

TOO_LARGE = f"is larger than {RECORD_BYTES // MIB} MiB, the limit for one record"
TOO_DEEP = f"is nested more than {NESTING} levels deep, the limit for one record"
TOO_LARGE_A_DOCUMENT = (
    f"is larger than {DOCUMENT_BYTES // MIB} MiB, the limit for a document that is mapped whole;"
    " write it as JSON Lines"
)
