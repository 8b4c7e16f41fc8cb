"""What the editor says it can do. Whatever it does not mention, it cannot."""

from dataclasses import dataclass

from lsprotocol import types as lsp


@dataclass(frozen=True)
class Abilities:
    applies_edits: bool = False
    knows_versions: bool = False  # of the documents in an edit
    shows_documents: bool = False
    shows_progress: bool = False
    refreshes_hints: bool = False
    shows_label_details: bool = False
    hovers_are_plain: bool = False  # Markdown is the protocol's oldest form, and so the default
    watches_files: bool = False
    watches_outside: bool = False  # of the workspace

    @classmethod
    def of(cls, client: lsp.ClientCapabilities) -> "Abilities":
        workspace = client.workspace or lsp.WorkspaceClientCapabilities()
        window = client.window or lsp.WindowClientCapabilities()
        text = client.text_document or lsp.TextDocumentClientCapabilities()
        edit = workspace.workspace_edit or lsp.WorkspaceEditClientCapabilities()
        watching = workspace.did_change_watched_files
        item = text.completion and text.completion.completion_item
        formats = text.hover and text.hover.content_format
        return cls(
            applies_edits=bool(workspace.apply_edit),
            knows_versions=bool(edit.document_changes or edit.resource_operations),
            shows_documents=bool(window.show_document and window.show_document.support),
            shows_progress=bool(window.work_done_progress),
            refreshes_hints=bool(workspace.inlay_hint and workspace.inlay_hint.refresh_support),
            shows_label_details=bool(item and item.label_details_support),
            hovers_are_plain=bool(formats and lsp.MarkupKind.Markdown not in formats),
            watches_files=bool(watching and watching.dynamic_registration),
            watches_outside=bool(watching and watching.relative_pattern_support),
        )
