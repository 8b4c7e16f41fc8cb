/** Follows the cursor: binds keys inside targets only, and calls up ghost text on entering one. */

import * as vscode from "vscode";
import { Beside } from "./beside";
import { renewGhost } from "./ghost";
import type { Whereabouts } from "./protocol";
import { isDocument, type Server } from "./server";

export class Cursor implements vscode.Disposable {
  private moves = 0;
  private segment = "";
  private target = "";
  private wantsGhost = false;
  private readonly beside = new Beside();
  private readonly moved = new vscode.EventEmitter<void>();
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => this.follow()),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) =>
      textEditor === vscode.window.activeTextEditor ? this.follow() : undefined,
    ),
  ];
  /** The cursor is in another segment, or in none. */
  readonly onMoved = this.moved.event;

  constructor(private readonly server: Server) {}

  async follow(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const move = ++this.moves;
    const place = editor && isDocument(editor.document) ? await this.server.ask("locate") : null;
    if (move !== this.moves) {
      return;
    }
    setContexts(place);
    const segment = JSON.stringify([editor?.document.uri.path, place?.segment, place?.beside]);
    const target = place?.inTarget ? segment : "";
    const wanted = this.wantsGhost;
    this.wantsGhost = Boolean(place?.wantsGhost);
    const [isNewSegment, isNewTarget] = [segment !== this.segment, target !== this.target];
    [this.segment, this.target] = [segment, target];
    void this.beside.showSegment(place?.beside, this.wantsGhost);
    if (isNewSegment) {
      this.moved.fire();
    }
    if (target && isNewTarget) {
      await this.server.ask("prepare");
    }
    if (target === this.target && this.wantsGhost && (isNewTarget || !wanted)) {
      await renewGhost();
    }
    const words = place?.beside ? await this.server.ask("counterparts") : [];
    if (move === this.moves) {
      this.beside.showWords(words ?? []);
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.moved, this.beside, ...this.listeners).dispose();
  }
}

function setContexts(place: Whereabouts | null | undefined): void {
  const { inTarget, wantsGhost, beside } = place ?? {};
  const contexts = { inSegment: place, inTarget, wantsGhost, inProse: beside };
  for (const [name, value] of Object.entries(contexts)) {
    void vscode.commands.executeCommand("setContext", `bkb.${name}`, Boolean(value));
  }
}
