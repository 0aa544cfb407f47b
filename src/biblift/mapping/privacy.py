"""What records hold by accident and nobody means to publish: e-mail addresses, secrets in links."""

import re
from urllib.parse import quote, unquote

LEFT_OUT = "left out an e-mail address, or a secret in a link"

_AT = r"(?:@|\uff20|%40| ?[\[({](?i:at)[\])}] ?)"
_HAS_AT = re.compile(_AT).search
_LABEL = (
    r"\b(?i:e[ \u2010-]?mails?(?: address(?:es)?)?|electronic (?:address|mail)|mailto|courriel"
    r"|correspondence(?: to)?|contact(?= ?:)) ?[:.]? ?"
)
_EMAIL = re.compile(
    rf"(?P<label>{_LABEL})?(?:"
    # Text that was mined from a PDF has spaces between the parts.
    r"(?P<spaced>(?:\b[a-z0-9_-]{1,40}(?:\. | (?=[0-9]))){0,4}(?<![\w.+-])[\w.+-]{1,64}"
    r"(?: @ ?|@ )(?:[a-z0-9-]{1,63}\. ?){1,5}(?:com|org|net|edu|gov|example|[a-z]{2})\b)"
    rf"|(?P<local>[{{\[(][\w.,;| +-]{{1,200}}[}}\])] ?|(?<![\w.+-])[\w.+'-]{{1,200}}){_AT}"
    r"(?P<domain>(?:[^\W_][\w-]{0,62}\.){1,6}(?:[a-z]{2,24}(?=[A-Z][a-z])|[^\W\d_]{2,24}(?![^\W_]))))"
)
_ENDINGS = r"com|org|net|edu|gov|mil|int|info|biz|name|cat|eus|email|example|test|invalid"
_GAP = "\0"
_AROUND_GAPS = re.compile(r"[ ,;:&]{0,9}[<(\[]?\0(?:(?:[ ,;/]|and|or){0,9}\0)*[>)\]]?")

_LINK = re.compile(r"(?i)(?:\b(?:https?|ftp)://|\bwww\.|\b10\.[0-9]{4,9}/)\S+")
_LOGIN = re.compile(r"(?<=://)[^/?#@]{1,500}@")
_PARAMETER = re.compile(r"([?&;#])(?:amp;)?([\w.%-]{1,64})=([^?&;#]*)")
_SECRET = re.compile(
    r"(?i)x-(?:amz|goog|oss)-.*|.*(?:token|ticket|signature|secret|passw(?:or)?d|credentials?)"
    r"|.*sess(?:ion)?[_-]?(?:id|key)|.*(?:api|access|auth|private|resource|share|rl)[_-]?key(?:id)?"
    r"|sig|hmac|jwt|pwd|cfid|expires|key-pair-id|googleaccessid|private_link|saml.*|__acm__"
).fullmatch
# These also name pages, so they count only with a value that nobody would type.
_MAYBE_SECRET = re.compile(r"(?i)key|code|sid|session|auth.{0,9}|policy|share|access").fullmatch
_OPAQUE = re.compile(r"(?=.*[0-9])[\w%.~+@=-]{20,}").fullmatch
_DEEPEST_LINK = 3


def publishable(text: str) -> str:
    """The text without e-mail addresses, and its links without their secrets.

    >>> publishable("Mosston, Orvania. E-mail: ada@uni.example."), publishable("Models@run.time")
    ('Mosston, Orvania.', 'Models@run.time')
    >>> publishable("See https://a.example/p?id=7&ticket=ST-1 too")
    'See https://a.example/p?id=7 too'
    """
    if "=" in text or "@" in text:
        text = _LINK.sub(lambda link: without_secrets(link[0]), text)
    return _without_emails(text) if _HAS_AT(text) else text


def may_be_private(text: str) -> bool:
    """A quick test that is true of all that `publishable` changes."""
    return (
        "@" in text
        or "=" in text
        or "%" in text
        or "\uff20" in text
        or (("(" in text or "[" in text or "{" in text) and _HAS_AT(text) is not None)
    )


def has_email(text: str) -> bool:
    return _HAS_AT(text) is not None and any(map(_is_email, _EMAIL.finditer(text)))


def without_secrets(link: str, depth: int = 0) -> str:
    """A link without a login, and without the parameters that admit or name its finder.

    >>> without_secrets("https://ada:pw@a.example/p;jsessionid=1?token=2&page=3#access_token=4")
    'https://a.example/p?page=3'
    """
    lost_mark = False

    def kept(parameter: re.Match[str]) -> str:
        nonlocal lost_mark
        mark, name, written = parameter.groups()
        value = unquote(written)
        if _SECRET(name) or (_MAYBE_SECRET(name) and _OPAQUE(value)) or has_email(value):
            lost_mark = lost_mark or mark == "?"
            return ""
        whole = parameter[0]
        # A proxy's login page has the link that it leads to, encoded, as a value.
        if value != written and depth < _DEEPEST_LINK:
            inner = without_secrets(value, depth + 1)
            whole = whole if inner == value else f"{mark}{name}={quote(inner, safe='')}"
        if lost_mark and mark == "&":
            lost_mark, whole = False, f"?{whole[1:]}"
        return whole

    return _PARAMETER.sub(kept, _LOGIN.sub("", link))


def _is_email(found: re.Match[str]) -> bool:
    """Titles have the like, such as Models@run.time and Au@Ag.In."""
    if found["label"] or found["spaced"]:
        return True
    local, domain = found["local"], found["domain"]
    ending = domain.rpartition(".")[2]
    return bool(
        re.fullmatch(_ENDINGS, ending.lower())
        or (len(ending) == 2 and (ending.islower() or found[0].isupper()))
        or (domain.islower() and (domain.count(".") > 1 or (local.islower() and "." in local)))
    )


def _without_emails(text: str) -> str:
    marked = _EMAIL.sub(lambda found: _GAP if _is_email(found) else found[0], text)
    if marked == text:
        return text
    closed = re.sub(r"\.\0\.", ".", _AROUND_GAPS.sub(_GAP, marked))
    return " ".join(re.sub(r"\0(?=\w)", " ", closed).replace(_GAP, "").split()).lstrip(".,;: ")
