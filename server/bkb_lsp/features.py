"""The protocol's own requests. Those that nobody is waiting for are answered in a pause."""

from lsprotocol import types as lsp

from bkb.assist import drafting, evidence, ghost
from bkb.assist.workbench import match_percentage
from bkb.bank import Bank, Example, RuleKind
from bkb.checks.findings import quoted
from bkb.formats import Change, Side, State, Status
from bkb_lsp.files import Cursor, uri_near
from bkb_lsp.markdown import Markdown, as_plain_text
from bkb_lsp.server import Server
from bkb_lsp.surveys import diagnostic

_END_OF_LINE = 2**31 - 1  # the greatest column that the protocol allows
# Kinds of the first version of the protocol, which every editor knows.
_COMPLETION_KINDS = {
    RuleKind.TERM: lsp.CompletionItemKind.Keyword,
    RuleKind.COPY: lsp.CompletionItemKind.Value,
}


async def inline_completion(
    ls: Server, params: lsp.InlineCompletionParams
) -> list[lsp.InlineCompletionItem]:
    cursor = ls.files.cursor(params.text_document.uri, params.position)
    if cursor is None or not cursor.spot.can_type:
        return []
    offer = cursor.offer
    if not (offer and offer.has_alternatives):
        is_asked = params.context.trigger_kind == lsp.InlineCompletionTriggerKind.Invoked
        bank = await ls.banks.ready(cursor.spot.job)
        ls.machines.follow(bank, cursor.spot)
        suggest = ghost.alternatives if is_asked else ghost.ghost_text
        offer = cursor.file.offer = await ls.engine.run(suggest, bank, cursor.spot)
    # Without a range, VS Code would have the item replace the closing quote or tag.
    here = lsp.Range(params.position, params.position)
    return [lsp.InlineCompletionItem(text, range=here) for text in offer.insertions()]


async def completion(ls: Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    cursor = ls.files.cursor(params.text_document.uri, params.position)
    if cursor is None or not cursor.spot.can_type:
        return []
    bank = await ls.banks.ready(cursor.spot.job)
    items = []
    for order, each in enumerate(await ls.engine.run(ghost.completions, bank, cursor.spot)):
        replaced = cursor.snapshot.location(each.replaces).range
        if replaced.start.line == replaced.end.line:  # the protocol's rule; PO may wrap in a word
            items.append(_completion_item(ls, each, order, replaced))
    return items


async def hover(ls: Server, params: lsp.HoverParams) -> lsp.Hover | None:
    """Where ghost text shows, this explains it. Elsewhere it is about the word."""
    cursor, bank = await _with_bank(ls, params.text_document.uri, params.position)
    if not (cursor and bank):
        return None
    spot, markdown = cursor.spot, Markdown(ls.dialect, cursor.file.uri, bank.languages)
    if (offer := cursor.offer) and offer.suggestions:
        usages = await ls.engine.run(evidence.explanation, bank, offer)
        return _hover(ls, markdown.explanation(usages), lsp.Range(params.position, params.position))
    if not (found := await ls.engine.run(evidence.word_evidence, bank, spot)):
        return None
    is_apart = spot.job.original and spot.side is Side.TARGET
    text = markdown.word(found, spot.segment.source.text if is_apart else "")
    return _hover(ls, text, cursor.snapshot.location(found.stretch).range)


async def highlight(ls: Server, params: lsp.DocumentHighlightParams) -> list[lsp.DocumentHighlight]:
    cursor, bank = await _with_bank(ls, params.text_document.uri, params.position)
    if not (cursor and bank):
        return []
    stretches = await ls.engine.in_a_pause(evidence.counterparts, bank, cursor.spot)
    return [
        lsp.DocumentHighlight(cursor.snapshot.location(stretch).range)
        for stretch in stretches
        if stretch.side is cursor.spot.side or not cursor.spot.job.original
    ]


async def definition(ls: Server, params: lsp.DefinitionParams) -> list[lsp.Location]:
    return (await references(ls, params))[:1]


async def references(
    ls: Server, params: lsp.ReferenceParams | lsp.DefinitionParams
) -> list[lsp.Location]:
    cursor, bank = await _with_bank(ls, params.text_document.uri, params.position)
    if not (cursor and bank):
        return []
    examples = await ls.engine.run(evidence.examples_of_word, bank, cursor.spot)
    return [location for example in examples if (location := location_of(example, cursor.file.uri))]


async def inlay_hints(ls: Server, params: lsp.InlayHintParams) -> list[lsp.InlayHint]:
    """Match percentages, each after its source: in the original, where that is another file."""
    shown = ls.files.get(params.text_document.uri)
    file = shown and ls.files.translation(shown)
    if not (shown and file and file.job) or bool(file.job.original) == (shown is file):
        return []
    job, text = file.job, shown.text
    if not (bank := await ls.banks.existing(job)):
        return []
    start, stop = map(text.offset, (params.range.start, params.range.end))
    segments = job.between(start, stop, Side.SOURCE)
    hints = []
    scores = ((segment, match_percentage(bank, segment)) for segment in segments)
    async for segment, score in ls.engine.in_slices(scores):
        if score is not None and not (segment.plural and segment.plural.form > 1):
            at = text.position(segment.source.stop)
            if not job.original and text.position(segment.target.start).line != at.line:
                at = text.position(text.offset(lsp.Position(at.line, _END_OF_LINE)))
            hints.append(lsp.InlayHint(at, f"{score}%", padding_left=True, tooltip="Best match"))
    return hints


async def code_actions(ls: Server, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    file = ls.files.get(params.text_document.uri)
    cursor = ls.files.cursor(params.text_document.uri, params.range.start)
    if cursor is None or cursor.file is not file or cursor.spot.segment.state is State.LOCKED:
        return []
    spot, segment = cursor.spot, cursor.spot.segment
    actions = [
        _action(
            ls, cursor, fix.title, Change(segment, fix.target), diagnostic(cursor.snapshot, each)
        )
        for each in cursor.problems
        if (fix := each.finding.fix)
    ]
    if not segment.target.exists:
        actions.append(_action(ls, cursor, "Add a target", Change(segment, "")))
    if segment.state is State.DRAFT and (bank := await ls.banks.existing(spot.job)):
        for text in await ls.engine.in_a_pause(drafting.replacements, bank, spot):
            change = Change(segment, text, Status.NEEDS_REVIEW)
            actions.append(_action(ls, cursor, f"Replace with {quoted(text)}", change))
    return actions


def location_of(example: Example, asked_from: str) -> lsp.Location | None:
    if example.path is None:
        return None
    start = lsp.Position(max(example.line - 1, 0), 0)
    return lsp.Location(uri_near(example.path, asked_from), lsp.Range(start, start))


async def _with_bank(
    ls: Server, uri: str, position: lsp.Position
) -> tuple[Cursor | None, Bank | None]:
    cursor = ls.files.cursor(uri, position)
    return cursor, await ls.banks.existing(cursor.spot.job) if cursor else None


def _completion_item(
    ls: Server, found: ghost.Completion, order: int, replaced: lsp.Range
) -> lsp.CompletionItem:
    item = lsp.CompletionItem(
        label=found.label,
        kind=_COMPLETION_KINDS.get(found.kind, lsp.CompletionItemKind.Text),
        sort_text=f"{order:04}",
        text_edit=lsp.TextEdit(replaced, found.text),
    )
    if ls.editor.abilities.shows_label_details:
        item.label_details = lsp.CompletionItemLabelDetails(description=found.source)
    else:
        item.detail = found.source
    return item


def _hover(ls: Server, text: str, where: lsp.Range) -> lsp.Hover:
    if ls.editor.abilities.hovers_are_plain:
        return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, as_plain_text(text)), where)
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.Markdown, text), where)


def _action(
    ls: Server, cursor: Cursor, title: str, change: Change, *mends: lsp.Diagnostic
) -> lsp.CodeAction:
    edit = ls.workspace_edit(cursor.snapshot, cursor.spot.job.document.edits([change]))
    kind = lsp.CodeActionKind.QuickFix
    return lsp.CodeAction(title=title, kind=kind, diagnostics=mends or None, edit=edit)
