"""What a server said, fit to show to a user."""

import html
import json
import re
from collections.abc import Iterable
from urllib.parse import quote, quote_plus

import httpx

_LONGEST = 600
_MARKUP = re.compile(r"<(head|script|style)\b.*?</\1>|<[^<>]*>", re.DOTALL | re.IGNORECASE)


def redact(text: str, secrets: Iterable[str]) -> str:
    """Blot out secrets, also as a URL, JSON or HTML would spell them.

    >>> redact("bad key a%2Fb (a/b)", ["a/b", ""])
    'bad key *** (***)'
    """
    spellings = {
        spelling
        for each in filter(None, secrets)
        for spelling in (each, quote(each), quote_plus(each), json.dumps(each)[1:-1])
    }
    for spelling in sorted(spellings, key=len, reverse=True):
        text = text.replace(spelling, "***").replace(html.escape(spelling), "***")
    return text


def own_words(response: httpx.Response, secrets: Iterable[str]) -> str:
    """The status and the start of an answer's text, on one line."""
    status = f"{response.status_code} {response.reason_phrase}".strip()
    text = response.text[: 100 * _LONGEST]
    if "html" in response.headers.get("content-type", ""):
        text = html.unescape(_MARKUP.sub(" ", text))
    # Virtuoso goes on to repeat the whole request.
    text = text.partition("\nSPARQL query:")[0]
    words = " ".join(redact(f"{status}: {text}" if text.strip() else status, secrets).split())
    words = "".join(char if char.isprintable() else "\ufffd" for char in words)
    return words if len(words) <= _LONGEST else f"{words[:_LONGEST]}…"
