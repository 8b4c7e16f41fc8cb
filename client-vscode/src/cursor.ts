/** Follows the cursor: binds keys inside targets only, and calls up ghost text on entering one. */

import * as vscode from "vscode";
import { Beside } from "./beside";
import { renewGhost } from "./ghost";
import type { Status, Whereabouts } from "./protocol";
import { isDocument, type Server } from "./server";

const STARTING = ["downloading", "converting", "loading"];

export class Cursor implements vscode.Disposable {
  private moves = 0;
  private segment = "";
  private target = "";
  private atEnd = false;
  private isModelStarting = false;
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
    const segment = JSON.stringify([editor?.document.uri.path, place?.segment]);
    const target = place?.inTarget ? segment : "";
    const wasAtEnd = this.atEnd;
    this.atEnd = Boolean(place?.atEnd);
    const [isNewSegment, isNewTarget] = [segment !== this.segment, target !== this.target];
    [this.segment, this.target] = [segment, target];
    void this.beside.showSegment(place?.beside, Boolean(place?.isOpen));
    if (isNewSegment) {
      this.moved.fire();
    }
    if (target && isNewTarget) {
      // Ghost text does not wait for a local model. It is asked for again once that has answered.
      void this.server
        .ask("prepare")
        .then((isLate) => (isLate && target === this.target && this.atEnd ? renewGhost() : null));
    }
    if (target === this.target && this.atEnd && (isNewTarget || !wasAtEnd)) {
      await renewGhost();
    }
    const words = place?.beside ? await this.server.ask("counterparts") : [];
    if (move === this.moves) {
      this.beside.showWords(words ?? []);
    }
  }

  /** A model's first start takes longer than `prepare` waits, so its end renews the ghost text. */
  hear({ machine }: Status): Promise<void> {
    const hasStarted = this.isModelStarting && machine?.state === "ready";
    this.isModelStarting = STARTING.includes(machine?.state ?? "");
    return hasStarted ? this.reenter() : this.follow();
  }

  /** A command or a restart may have ended the ghost text, though the cursor is where it was. */
  reenter(): Promise<void> {
    this.target = "";
    return this.follow();
  }

  dispose(): void {
    vscode.Disposable.from(this.moved, this.beside, ...this.listeners).dispose();
  }
}

function setContexts(place: Whereabouts | null | undefined): void {
  const { inTarget, atEnd, beside } = place ?? {};
  const contexts = { inSegment: place, inTarget, atEnd, inProse: beside };
  for (const [name, value] of Object.entries(contexts)) {
    void vscode.commands.executeCommand("setContext", `bkb.${name}`, Boolean(value));
  }
}
