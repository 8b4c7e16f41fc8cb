"""Hovers as Markdown. All text from a document or a memory is escaped here, and nowhere else."""

import json
from base64 import b64encode
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import quote

import regex
from markdown_it import MarkdownIt

from bkb.assist.evidence import Usage, WordEvidence
from bkb.assist.picture import link_picture
from bkb.assist.runs import Run, Style, excerpt, wording
from bkb.assist.workbench import origin
from bkb.bank import Example, Hit, RuleKind, VerbPattern
from bkb.text.codes import with_visible_codes
from bkb.text.languages import LanguagePair

_BREAK = "  \n"
_GAP = "\u2003\u2060"  # hovers do not pad their cells, and they trim plain spaces
_SPECIAL = regex.compile(r"[\\`*_\[\]<>&|~$@#]|(?i:(?<=www))\.|:(?=//)|^[-+=]|(?<=^\d+)[.)]")
_CONTROL = regex.compile(r"[\p{Cc}\u2028\u2029]+")
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_ISOLATED = "\u2068{}\u2069"
# It is also bold, since high-contrast themes have no such colour.
_MARK = (
    '<span style="background-color:var(--vscode-editor-findMatchHighlightBackground);">'
    "<b>{}</b></span>"
)
_FAINT = '<span style="color:var(--vscode-descriptionForeground);">{}</span>'
_SEPARATORS = {
    **dict.fromkeys(["hardbreak", "tr_close"], "\n"),
    **dict.fromkeys(["th_close", "td_close"], "\t"),
    "paragraph_close": "\n\n",
}
_ACTIONS = {"Correct": "askCorrection", "Forget": "forget", "Trees": "showTrees"}


class Dialect(StrEnum):
    STANDARD = "standard"
    VSCODE = "vscode"  # with coloured spans, pictures and links to the extension's commands


@dataclass(frozen=True)
class Markdown:
    dialect: Dialect
    uri: str  # of the document whose bank the examples are from
    languages: LanguagePair

    def word(self, evidence: WordEvidence, source: str = "") -> str:
        """`source` is the sentence being translated, for where that is in another file."""
        title = f"**{escape(evidence.word)}**"
        if evidence.translates:
            title += f" translates **{escape(evidence.translates)}**"
        counts = [f"{escape(t.text)} {self._faint(f'×{t.count:,}')}" for t in evidence.translations]
        lines = [
            f"{title} → {' · '.join(counts)}" if counts and not evidence.translates else title,
            *([f"Elsewhere: {' · '.join(counts)}"] if counts and evidence.translates else []),
            *([] if counts or evidence.terms else [self._faint("No example has this word.")]),
            *(f"Term: {escape(t.source)} → **{escape(t.target)}**" for t in evidence.terms),
            *(
                f"{u.kind.title()}: {escape(u.source)} → {escape(u.target)}"
                for u in evidence.usages
            ),
            *map(self._pattern, evidence.patterns),
            *([f"Source: {escape(source)}"] if source else []),
        ]
        parts = [_BREAK.join(lines), *map(self._example, evidence.examples)]
        if evidence.links and self.dialect is Dialect.VSCODE:
            picture = link_picture(evidence.examples[0], evidence.links, self.languages)
            parts[1] += f"\n\n![Word links](data:image/svg+xml;base64,{_base64(picture)})"
        return "\n\n---\n\n".join(parts)

    def explanation(self, usages: Iterable[Usage]) -> str:
        rows = (
            f"| **{escape(u.target)}**{_GAP} | {escape(u.source)}{_GAP} | {self._basis(u)} |"
            for u in usages
        )
        return "\n".join([f"| Suggested{_GAP} | For{_GAP} | From |", "|:--|:--|:--|", *rows])

    def _pattern(self, pattern: VerbPattern) -> str:
        text, count, hits = pattern.counterparts[0]
        phrases = (
            f" · {wording(example.source, source)} → {wording(example.target, target)}"
            for example, source, target in hits[:1]
        )
        basis = self._faint(f"×{count:,}{escape(''.join(phrases))}")
        return f"{escape(pattern.text)} → **{escape(text)}** {basis}"

    def _basis(self, usage: Usage) -> str:
        if usage.kind is RuleKind.MACHINE:
            return "machine translation"
        if usage.example is None:
            return self._faint("copied" if usage.kind is RuleKind.COPY else f"{usage.kind}, built")
        return f"{self._origin(usage.example)} {self._faint(usage.kind)}"

    def _example(self, hit: Hit) -> str:
        example = hit.example
        footer = [self._origin(example)]
        if self.dialect is Dialect.VSCODE:
            footer += [self._link(label, command, example) for label, command in _ACTIONS.items()]
        source, target = excerpt(example.source, hit.source), excerpt(example.target, hit.target)
        return _BREAK.join([self._runs(source), self._runs(target), " · ".join(footer)])

    def _origin(self, example: Example) -> str:
        label = escape(origin(example))
        is_linked = example.path and self.dialect is Dialect.VSCODE
        return self._link(label, "openExample", example) if is_linked else label

    def _link(self, label: str, command: str, example: Example) -> str:
        # VS Code decodes a link's arguments twice, which the escapes of an address would not bear.
        arguments = json.dumps([{"uri": self.uri, "id": example.id}]).replace("%", r"\u0025")
        return f'[{label}](command:bkb.{command}?{quote(arguments)} " ")'

    def _runs(self, runs: Sequence[Run]) -> str:
        mark = _MARK if self.dialect is Dialect.VSCODE else "**{}**"
        texts = (
            mark.format(_escaped(r.text)) if r.style is Style.MARKED else _escaped(r.text)
            for r in runs
        )
        return _isolated("".join(texts))

    def _faint(self, text: str) -> str:
        return _FAINT.format(text) if self.dialect is Dialect.VSCODE else text


def as_plain_text(markdown: str) -> str:
    """For an editor that shows no Markdown. A table's rows become lines."""
    pieces = []
    for block in MarkdownIt("commonmark").enable("table").parse(markdown):
        pieces += [_SEPARATORS.get(each.type, each.content) for each in block.children or [block]]
    return "".join(pieces).replace(_GAP, "").replace("\t\n", "\n").strip()


def escape(text: str) -> str:
    return _isolated(_escaped(with_visible_codes(text).strip()))


def _escaped(text: str) -> str:
    return _SPECIAL.sub(r"\\\g<0>", _CONTROL.sub(" ", text))


def _isolated(text: str) -> str:
    """Right-to-left text keeps its own order, and leaves that of its neighbours alone."""
    return _ISOLATED.format(text) if _RIGHT_TO_LEFT.search(text) else text


def _base64(text: str) -> str:
    return b64encode(text.encode()).decode()
