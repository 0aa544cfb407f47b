"""Lift scholarly JSON records into RDF in the dblp schema.

The names in ``__all__`` are the public API; every sub-module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from biblift.errors import BibliftError, DataError, ServiceError, UsageError

if TYPE_CHECKING:
    from biblift.api.export import export
    from biblift.api.push import push
    from biblift.api.query import query, to_frame
    from biblift.api.to_graph import to_graph
    from biblift.api.validate import validate
    from biblift.mapping.registry import function
    from biblift.pipeline.options import Options
    from biblift.pipeline.report import Report
    from biblift.pushing.sync import Pushed

__version__ = "0.1.0"

__all__ = [
    "BibliftError",
    "DataError",
    "Options",
    "Pushed",
    "Report",
    "ServiceError",
    "UsageError",
    "export",
    "function",
    "push",
    "query",
    "to_frame",
    "to_graph",
    "validate",
]

# Imported on first use, so that a command pays only for the stages that it runs.
_HOMES = {
    "Options": "pipeline.options",
    "Pushed": "pushing.sync",
    "Report": "pipeline.report",
    "export": "api.export",
    "function": "mapping.registry",
    "push": "api.push",
    "query": "api.query",
    "to_frame": "api.query",
    "to_graph": "api.to_graph",
    "validate": "api.validate",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'biblift' has no attribute {name!r}")
    return getattr(import_module(f"biblift.{_HOMES[name]}"), name)
