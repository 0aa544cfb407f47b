"""Files on disk. These are the folders of the bundled mappings, shapes and ontology."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# In a checkout they are top-level folders; the wheel carries them inside the package.
_ROOT = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent

MAPPINGS = _ROOT / "mappings"
ONTOLOGY = _ROOT / "ontology"
SHAPES = _ROOT / "shapes"
