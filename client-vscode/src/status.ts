/** The status bar item: the languages, the bank's size and the document's progress. */

import * as vscode from "vscode";
import type { Status } from "./protocol";
import type { Server } from "./server";

const MENU = [
  { label: "$(book) Show matches and concordance", command: "bkb.workbench.focus" },
  { label: "$(arrow-down) Go to the next open segment", command: "bkb.next" },
  { label: "$(zap) Pre-translate…", command: "bkb.askPretranslate" },
  { label: "$(database) Choose memories…", command: "bkb.pickMemories" },
  { label: "$(sync) Rebuild the bank", command: "bkb.rebuild" },
  {
    label: "$(question) How it works",
    command: "workbench.action.openWalkthrough",
    argument: "bkb.bkb#start",
  },
];

export function showStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  const statuses = new Map<string, Status>();
  item.name = "bkb";

  function update(): void {
    const status = statuses.get(server.editor?.document.uri.toString() ?? "");
    const setContext = (name: string, value: unknown) =>
      void vscode.commands.executeCommand("setContext", name, Boolean(value));
    setContext("bkb.inDocument", status?.languages);
    setContext("bkb.needsLanguages", status && !status.languages);
    if (status && vscode.window.visibleTextEditors.some((editor) => editor === server.editor)) {
      Object.assign(item, appearance(status));
      item.show();
    } else {
      item.hide();
    }
  }

  return vscode.Disposable.from(
    item,
    server.onStatus((status) => {
      statuses.set(status.uri, status);
      update();
    }),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => statuses.delete(uri.toString())),
  );
}

export async function showMenu(): Promise<void> {
  const choice = await vscode.window.showQuickPick(MENU, { title: "bkb" });
  if (choice) {
    await vscode.commands.executeCommand(choice.command, choice.argument);
  }
}

function appearance({ languages, examples, done, total, machine }: Status): object {
  if (!languages) {
    const tooltip = "This file does not say which languages it holds.";
    return { text: "$(book) bkb: set languages", tooltip, command: "bkb.askLanguages" };
  }
  const parts = [`$(book) ${languages.source} → ${languages.target}`];
  if (examples !== null) {
    parts.push(`${examples.toLocaleString()} ${examples === 1 ? "example" : "examples"}`);
  }
  parts.push(`${done}/${total} done`);
  if (machine && machine.state !== "ready") {
    parts.push(`model ${machine.state}`);
    return { text: parts.join(" · "), tooltip: machine.message, command: "bkb.showMenu" };
  }
  const tooltip =
    examples === 0 && !machine
      ? "The bank is empty, so nothing is suggested yet. Add a memory, or confirm a segment."
      : "bkb: the languages, the size of the bank, and this file's translated segments";
  const lines = machine ? [tooltip, machine.message] : [tooltip];
  return { text: parts.join(" · "), tooltip: lines.join("\n"), command: "bkb.showMenu" };
}
