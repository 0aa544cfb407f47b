"""JSON-LD contexts whose terms define each other so deeply that the parser would crash."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from biblift.reading import limits
from biblift.reading.streams import UnreadableError

_CONTEXT = re.compile(r'"@context"\s*:\s*(?=[{\[])')
_OVERLAP = 1000


def shallow_contexts(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """The same chunks, up to one that ends a context which is past a limit."""
    decoder, text = json.JSONDecoder(), ""
    for chunk in chunks:
        text += chunk.decode(errors="replace")
        unread = max(0, len(text) - _OVERLAP)
        for found in _CONTEXT.finditer(text):
            try:
                context = decoder.raw_decode(text, found.end())[0]
            except ValueError:
                unread = min(unread, found.start())
                break
            for each in context if isinstance(context, list) else [context]:
                if isinstance(each, dict) and len(each) > limits.RDF_NESTING:
                    _check_chains(each)
        text = text[unread:]
        if len(text) > limits.CONTEXT_BYTES:
            size = limits.CONTEXT_BYTES // limits.MIB
            raise UnreadableError(f"has a @context of more than {size} MiB, the limit")
        yield chunk


def _check_chains(context: dict[str, Any]) -> None:
    needs = {term: _mentioned(term, definition) for term, definition in context.items()}
    for _ in range(limits.RDF_NESTING):
        needs = {term: used for term, used in needs.items() if not needs.keys().isdisjoint(used)}
    if needs:
        raise UnreadableError(
            f"has a @context with a chain of more than {limits.RDF_NESTING} terms,"
            " each defined by the next; that is the limit"
        )


def _mentioned(term: str, definition: Any) -> set[str]:
    values = definition.values() if isinstance(definition, dict) else [definition]
    names = [term, *(value for value in values if isinstance(value, str))]
    return {*names, *(name.partition(":")[0] for name in names)} - {term}
