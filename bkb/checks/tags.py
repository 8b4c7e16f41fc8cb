"""The translation must have the source's tags and inline codes, and nest them as well."""

import re
from collections.abc import Hashable, Iterator

from bkb.checks.differences import Difference, report
from bkb.checks.findings import Finding, Severity, Text, quoted, unmatched
from bkb.text.codes import MARKER, read_marker
from bkb.text.tokens import Kind, Token

_NAME = re.compile(r"</?([^\s/>]+)")
_ATTRIBUTE = re.compile(r"""\s([\w:\-]+)=(?:"([^"]*)"|'([^']*)'|([^\s>]+))""")
_TRANSLATED_ATTRIBUTES = {"alt", "title", "placeholder", "label", "aria-label", "name"}


def check_tags(source: Text, target: Text) -> Iterator[Finding]:
    wanted, found = _tags(source), _tags(target)
    closed = {_name(tag) for tag in wanted + found if tag.kind is Kind.CLOSING_TAG}
    missing, added = unmatched(*([(_key(tag, closed), tag) for tag in x] for x in (wanted, found)))
    if not missing and not added:
        if not _misnested(wanted, closed) and (tag := _misnested(found, closed)):
            message = f"The tag {quoted(tag.text)} closes nothing here. Check the tags' order."
            yield target.finding(Severity.ERROR, "tag-order", message, tag)
        return
    is_doubtful = all(_is_argument(tag, closed) for tag in missing + added)
    severity = Severity.HINT if is_doubtful else Severity.ERROR
    yield from report(Difference("tag", missing, added), severity, source, target)


def _tags(text: Text) -> list[Token]:
    return [token for token in text.tokens if token.kind.is_tag and token.kind is not Kind.BREAK]


def _name(tag: Token) -> Hashable:
    found = _NAME.match(tag.text)
    return found[1].lower() if found else read_marker(tag.text)[0]


def _is_argument(tag: Token, closed: set[Hashable]) -> bool:
    """Whether this is more like the <file> of a usage line, which is there to be translated."""
    is_bare = not MARKER.fullmatch(tag.text) and "=" not in tag.text
    return is_bare and tag.kind is Kind.OPENING_TAG and _name(tag) not in closed


def _key(tag: Token, closed: set[Hashable]) -> Hashable:
    if _is_argument(tag, closed):
        return None
    attributes = {
        (name, "".join(value))
        for name, *value in _ATTRIBUTE.findall(tag.text)
        if name not in _TRANSLATED_ATTRIBUTES
    }
    return tag.kind, _name(tag), frozenset(attributes)


def _misnested(tags: list[Token], closed: set[Hashable]) -> Token | None:
    """The first closing tag that does not close the one opened last."""
    opened = []
    for tag in tags:
        if tag.kind is Kind.OPENING_TAG and _name(tag) in closed:
            opened.append(_name(tag))
        elif tag.kind is Kind.CLOSING_TAG and (not opened or opened.pop() != _name(tag)):
            return tag
    return None
