/** Follows the cursor: binds keys inside targets only, and calls up ghost text on entering one. */

import * as vscode from "vscode";
import { renewGhost } from "./ghost";
import type { Whereabouts } from "./protocol";
import { asRange, isDocument, type Server } from "./server";

export class Cursor implements vscode.Disposable {
  private moves = 0;
  private target = "";
  private readonly entered = new vscode.EventEmitter<void>();
  private readonly sourceMark = vscode.window.createTextEditorDecorationType({
    backgroundColor: new vscode.ThemeColor("editor.wordHighlightStrongBackground"),
    outline: "1px dotted",
    outlineColor: new vscode.ThemeColor("editor.wordHighlightStrongBorder"),
  });
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) =>
      textEditor === vscode.window.activeTextEditor ? this.follow() : undefined,
    ),
  ];
  /** The bank is ready for the target that the cursor has entered. */
  readonly onEntered = this.entered.event;

  constructor(private readonly server: Server) {}

  async follow(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const move = ++this.moves;
    const place = editor && isDocument(editor.document) ? await this.server.ask("locate") : null;
    if (move !== this.moves) {
      return;
    }
    setContexts(place);
    this.markSource(place?.source);
    const target = place?.inTarget
      ? JSON.stringify([editor?.document.uri.path, place.segment, place.source])
      : "";
    const isNew = target !== this.target;
    this.target = target;
    if (isNew && target) {
      await this.enter(target, Boolean(place?.isOpen && place.atEnd));
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.entered, this.sourceMark, ...this.listeners).dispose();
  }

  private async enter(target: string, wantsGhost: boolean): Promise<void> {
    await this.server.ask("prepare");
    if (target === this.target) {
      if (wantsGhost) {
        await renewGhost();
      }
      this.entered.fire();
    }
  }

  private markSource(source: Whereabouts["source"] | undefined): void {
    const file = source && vscode.Uri.parse(source.uri).fsPath;
    for (const editor of vscode.window.visibleTextEditors) {
      const ranges = source && editor.document.uri.fsPath === file ? [asRange(source.range)] : [];
      editor.setDecorations(this.sourceMark, ranges);
      for (const range of ranges) {
        editor.revealRange(range, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
      }
    }
  }
}

function setContexts(place: Whereabouts | null | undefined): void {
  const contexts = { inSegment: place, inTarget: place?.inTarget, inProse: place?.source };
  for (const [name, value] of Object.entries(contexts)) {
    void vscode.commands.executeCommand("setContext", `bkb.${name}`, Boolean(value));
  }
}
