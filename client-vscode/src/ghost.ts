/** The keys that work on ghost text. */

import * as vscode from "vscode";
import type { Server } from "./server";

let accepting = Promise.resolve();

/** Moving the cursor or editing from an extension asks for no ghost text by itself. */
export async function renewGhost(): Promise<void> {
  await vscode.commands.executeCommand("editor.action.inlineSuggest.trigger", { explicit: false });
}

/** Presses queue up, so that quick ones neither get lost nor move the cursor out of the target. */
export async function acceptWord(server: Server): Promise<void> {
  void vscode.commands.executeCommand("setContext", "bkb.accepting", true);
  const turn = (accepting = accepting.then(() => insertWord(server)).catch(console.error));
  await turn;
  if (turn === accepting) {
    await renewGhost();
    await vscode.commands.executeCommand("setContext", "bkb.accepting", false);
  }
}

export async function showAlternative(server: Server, step = 1): Promise<void> {
  await server.ask("chooseAlternative", { step });
  await vscode.commands.executeCommand("editor.action.inlineSuggest.hide");
  await renewGhost();
}

async function insertWord(server: Server): Promise<void> {
  const editor = server.editor;
  const version = editor?.document.version;
  const word = await server.ask("nextWord");
  if (editor && word && editor.document.version === version) {
    await editor.edit((edit) => edit.insert(editor.selection.active, word));
  }
}
