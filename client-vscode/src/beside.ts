/** Where source and translation are two files, marks in one what the cursor is at in the other. */

import * as vscode from "vscode";
import type { Location } from "./protocol";

export class Beside implements vscode.Disposable {
  private readonly opened = new Set<string>();
  private readonly segmentMark = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.inactiveSelectionBackground"),
    outline: "1px dotted",
    outlineColor: new vscode.ThemeColor("editor.wordHighlightStrongBorder"),
  });
  private readonly wordMark = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.findMatchHighlightBackground"),
    textDecoration: "underline",
  });

  /** When there is something to translate, its source is opened, but only once. */
  async showSegment(place: Location | null | undefined, isNeeded: boolean): Promise<void> {
    if (place && isNeeded && !this.opened.has(place.uri)) {
      this.opened.add(place.uri);
      if (!vscode.window.visibleTextEditors.some((editor) => isIn(editor, place))) {
        const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
        await vscode.window.showTextDocument(vscode.Uri.parse(place.uri), options);
      }
    }
    for (const editor of vscode.window.visibleTextEditors) {
      const ranges = rangesIn(editor, place ? [place] : []);
      editor.setDecorations(this.segmentMark, ranges);
      for (const range of ranges) {
        editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
  }

  showWords(places: Location[]): void {
    for (const editor of vscode.window.visibleTextEditors) {
      editor.setDecorations(this.wordMark, rangesIn(editor, places));
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.segmentMark, this.wordMark).dispose();
  }
}

function isIn(editor: vscode.TextEditor, { uri }: Location): boolean {
  return editor.document.uri.fsPath === vscode.Uri.parse(uri).fsPath;
}

function rangesIn(editor: vscode.TextEditor, places: Location[]): vscode.Range[] {
  return places
    .filter((place) => isIn(editor, place))
    .map(
      ({ range: { start, end } }) =>
        new vscode.Range(start.line, start.character, end.line, end.character),
    );
}
