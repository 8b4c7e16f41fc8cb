"""Diagnostics and the status of each open translation, brought up to date in pauses."""

from collections import Counter

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from bkb.assist.job import Job, Stretch
from bkb.assist.opening import NoLanguagesError
from bkb.assist.survey import Problem
from bkb.bank import Bank
from bkb.checks import Severity
from bkb.formats import Side, State
from bkb_lsp.banks import Banks
from bkb_lsp.editor import Editor
from bkb_lsp.engine import Engine
from bkb_lsp.files import OpenFile, Snapshot

STATUS = "bkb/status"

_MOST_SHOWN = 1000  # VS Code lists no more
_NEAR = 100  # segments
_SEVERITIES = {
    Severity.ERROR: lsp.DiagnosticSeverity.Error,
    Severity.WARNING: lsp.DiagnosticSeverity.Warning,
    Severity.HINT: lsp.DiagnosticSeverity.Hint,
}


class Surveys:
    def __init__(
        self, server: LanguageServer, editor: Editor, engine: Engine, banks: Banks
    ) -> None:
        self._server, self._editor, self._engine, self._banks = server, editor, engine, banks

    def schedule(self, file: OpenFile) -> None:
        if file.job:
            self._editor.spawn(("survey", file.uri), self._survey(file, file.snapshot()))
        elif file.refusal:
            self.end(file)
            if isinstance(file.refusal, NoLanguagesError):
                unknown = {"languages": None, "examples": None, "done": 0, "total": 0}
                self._server.protocol.notify(STATUS, {"uri": file.uri, **unknown})
            else:
                self._editor.warn_once(str(file.refusal))

    def leave(self, file: OpenFile, for_segment: int | None = None) -> None:
        """The segment that was being typed in is checked once the translator has left it."""
        file.focus = file.focus if for_segment is None else for_segment
        if file.half_typed not in (None, for_segment):
            file.half_typed = None
            self.schedule(file)

    def end(self, file: OpenFile) -> None:
        self._editor.cancel(("survey", file.uri))
        self._server.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(file.uri, []))

    async def _survey(self, file: OpenFile, snapshot: Snapshot) -> None:
        job, bank = snapshot.job, await self._banks.existing(snapshot.job)
        states = sum([each async for each in self._engine.in_slices(job.states())], Counter())
        status = await self._engine.start(_status, bank, job, states)
        status |= {"uri": file.uri, "machine": self._banks.machines.status(job)}
        self._server.protocol.notify(STATUS, status)
        # In a long document, what is in sight does not wait for the rest.
        await self._check(file, snapshot, bank, range(file.focus - _NEAR, file.focus + _NEAR))
        if not file.survey.is_complete:
            await self._check(file, snapshot, bank, range(len(job.document)))

    async def _check(
        self, file: OpenFile, snapshot: Snapshot, bank: Bank | None, focus: range
    ) -> None:
        steps = self._engine.in_slices(file.survey.steps(snapshot.job, bank, focus))
        problems = [problem async for step in steps for problem in step]
        file.problems = snapshot.job, problems
        shown = [p for p in problems if p.segment.number != file.half_typed]
        if len(shown) > _MOST_SHOWN:
            shown.sort(key=lambda problem: abs(problem.segment.number - file.focus))
            del shown[_MOST_SHOWN:]
        shown.sort(key=lambda problem: _SEVERITIES[problem.finding.severity])
        diagnostics = [diagnostic(snapshot, problem) for problem in shown]
        params = lsp.PublishDiagnosticsParams(file.uri, diagnostics, snapshot.version)
        self._server.text_document_publish_diagnostics(params)


def diagnostic(snapshot: Snapshot, problem: Problem) -> lsp.Diagnostic:
    finding, location = problem.finding, snapshot.location(problem.stretch)
    related = None
    if location.uri != snapshot.uri:  # it is the translation that needs mending
        related = [lsp.DiagnosticRelatedInformation(location, "In the source")]
        target = problem.segment.target
        location = snapshot.location(Stretch(Side.TARGET, target.start, target.stop))
    return lsp.Diagnostic(
        range=location.range,
        message=finding.message,
        severity=_SEVERITIES[finding.severity],
        code=finding.code,
        source="bkb",
        related_information=related,
    )


def _status(bank: Bank | None, job: Job, states: Counter[State]) -> dict[str, object]:
    return {
        "languages": {"source": job.languages.source.tag, "target": job.languages.target.tag},
        "examples": bank.size.examples if bank else None,
        "done": states[State.TRANSLATED] + states[State.LOCKED],
        "total": states.total(),
    }
