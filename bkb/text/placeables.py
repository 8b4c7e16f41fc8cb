"""Patterns for what a translation carries over unchanged: placeholders, tags, numbers and URLs.

Every repetition that can fail late is bounded, so that matching takes linear time.
"""

from bkb.text.codes import MARKER

_PRINTF_SPECIFIER = r"[-+#0]{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh|ll|[hlLzjt])?[A-Za-z@]"
_NAME = r"[A-Za-z_][A-Za-z0-9_]{0,60}"

# A program fills these by their order, so a translation must not swap them.
POSITIONAL = rf"(?!%[A-Z]{{3}}|%{_NAME}(?<=\w{{4}})%)%{_PRINTF_SPECIFIER}|\{{\}}"

PLACEHOLDER = "|".join(
    [
        rf"%{_NAME}(?<=\w{{4}})%|%[A-Z][A-Z_]{{2,60}}",  # %name%, %PRODUCTNAME
        rf"%(?:\d{{1,2}}\$|\({_NAME}\))?{_PRINTF_SPECIFIER}",  # %s, %1$S, %(name)d
        r"%[1-9](?!\d|[.,]\d)",  # Qt
        r"\{\{[^{}\n]{1,80}\}\}",
        r"[$%#]?\{ ?[-$]?[A-Za-z0-9_.\-]{0,60}(?:[:!][^{}\s]{1,20})? ?\}",  # {0}, { $name }
        rf"\$\({_NAME}\)|\${_NAME}\$?",
        r"&(?!(?:quot|amp|apos|lt|gt|nbsp);)[A-Za-z][A-Za-z0-9.]{1,60};",
    ]
)

_ATTRIBUTE = r"""\s{1,8}[\w:\-]{1,40}=(?:"[^"<]{0,500}"|'[^'<]{0,500}'|[^\s<>"']{1,500})"""
TAG = rf"</?[A-Za-z][A-Za-z0-9:._\-]{{0,40}}(?:{_ATTRIBUTE}){{0,20}} ?/?>|{MARKER.pattern}"

# Line breaks and tabs lay a message out, so they are carried over like tags.
BREAK = r"\r\n|[\n\r\t]"

NUMBER = r"\d++(?:[.,]\d++){0,8}"

_URL_CHARACTER = r"[A-Za-z0-9\-._~:/?#@!$&*+,;=%]"
URL = (
    rf"(?:(?:https?|ftps?|file)://|www\.){_URL_CHARACTER}{{0,2000}}[A-Za-z0-9/=]"
    r"|[A-Za-z0-9][A-Za-z0-9._+\-]{0,63}+@[A-Za-z0-9\-]{1,63}(?:\.[A-Za-z0-9\-]{2,63}){1,8}"
)
