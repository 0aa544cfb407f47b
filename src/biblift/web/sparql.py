"""Requests of the SPARQL protocol."""

from SPARQLWrapper import JSON, POST, SPARQLWrapper

from biblift.web.session import USER_AGENT


class SparqlRequest(SPARQLWrapper):
    """A request as SPARQLWrapper words it, for our session to carry.

    Its own transport keeps a Digest login in a global, and lets logins follow any redirect.
    """

    def __init__(self, kind: str, text: bytes, encoding: str) -> None:
        self._kind = kind
        super().__init__("http://localhost/", returnFormat=JSON, agent=USER_AGENT)
        self.setOnlyConneg(True)
        self.setMethod(POST)
        self.setRequestMethod(encoding)
        self.setQuery(text)
        request = self._createRequest()
        assert isinstance(request.data, bytes)
        self.body = request.data
        self.headers = dict(request.header_items())
        self.headers["Content-type"] += "; charset=utf-8"

    def _parseQueryType(self, query: str) -> str:  # noqa: N802
        # The inherited search is slow on a large update, and we know the answer.
        return self._kind
