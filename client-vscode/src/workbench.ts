/** The side panel: the segment at the cursor, its matches and terms, and the concordance. */

import * as vscode from "vscode";
import { loadPage } from "./page";
import type { FromWorkbench, ToWorkbench } from "./protocol";
import type { Server } from "./server";

export class Workbench implements vscode.WebviewViewProvider {
  private view: vscode.WebviewView | undefined;
  private phrase = "";

  constructor(
    private readonly server: Server,
    private readonly extension: vscode.Uri,
  ) {}

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    loadPage(view.webview, this.extension, "workbench");
    view.webview.onDidReceiveMessage((message: FromWorkbench) => this.receive(message));
    view.onDidDispose(() => (this.view = undefined));
  }

  async refresh(): Promise<void> {
    if (this.view?.visible) {
      this.send({ kind: "segment", description: (await this.server.ask("describe")) ?? null });
    }
  }

  /** Looks up the selection, or the word at the cursor, and leaves the focus in the editor. */
  async lookUp(): Promise<void> {
    this.phrase = (await this.server.ask("selectedPhrase")) ?? "";
    if (!this.view?.visible) {
      await vscode.commands.executeCommand("bkb.workbench.focus", { preserveFocus: true });
    }
    await this.search(this.phrase);
  }

  private async search(phrase: string): Promise<void> {
    this.phrase = phrase;
    const renderings = phrase ? await this.server.ask("search", { phrase }) : [];
    if (phrase === this.phrase) {
      this.send({ kind: "found", phrase, renderings: renderings ?? [] });
    }
  }

  private async receive(message: FromWorkbench): Promise<void> {
    switch (message.kind) {
      case "ready":
        await this.refresh();
        return this.search(this.phrase);
      case "search":
        return this.search(message.phrase);
      case "useMatch":
        return vscode.commands.executeCommand("bkb.useMatch", { number: message.number });
      case "example":
        return vscode.commands.executeCommand(`bkb.${message.action}`, { id: message.id });
    }
  }

  private send(message: ToWorkbench): void {
    void this.view?.webview.postMessage(message);
  }
}
