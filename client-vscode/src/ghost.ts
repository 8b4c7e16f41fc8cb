/** Ghost text, and the keys that work on it. */

import * as vscode from "vscode";
import type { Middleware } from "vscode-languageclient";
import type { Server } from "./server";

const MOST_TRIES = 5; // an edit is refused if a key gets in before it

let accepting = Promise.resolve();
let renewals = 0;

/**
 * Moving the cursor asks for no ghost text, and only an explicit request is sure to be sent. The
 * translator has not asked, though, so `provideGhost` passes it on as an automatic one.
 */
export async function renewGhost(): Promise<void> {
  // VS Code would reuse its last answer for this place, unless there is a new provider to ask.
  const newcomer = vscode.languages.registerInlineCompletionItemProvider("*", {
    provideInlineCompletionItems: () => [],
  });
  renewals++;
  try {
    await vscode.commands.executeCommand("editor.action.inlineSuggest.trigger");
  } finally {
    renewals--;
    newcomer.dispose();
  }
}

/**
 * VS Code does not tell which of several items it shows, so it only ever gets one. The server then
 * knows what to explain, and where the next word ends.
 */
export const provideGhost: Middleware["provideInlineCompletionItems"] = async (
  document,
  position,
  context,
  token,
  next,
) => {
  const triggerKind = renewals ? vscode.InlineCompletionTriggerKind.Automatic : context.triggerKind;
  const found = await next(document, position, { ...context, triggerKind }, token);
  return (Array.isArray(found) ? found : found?.items)?.slice(0, 1);
};

/** Presses queue up, so that quick ones are not lost. Each edit renews the ghost text. */
export function acceptWord(server: Server): Promise<void> {
  return (accepting = accepting.then(() => insertWord(server)).catch(console.error));
}

export async function showAlternative(server: Server, step = 1): Promise<void> {
  await server.ask("chooseAlternative", { step });
  await vscode.commands.executeCommand("editor.action.inlineSuggest.hide");
  await renewGhost();
}

/** What is typed while the server answers belongs after the word, so the word keeps its place. */
async function insertWord(server: Server): Promise<void> {
  const editor = server.editor;
  if (!editor) {
    return;
  }
  const place = editor.selection.active;
  const lineSoFar = () =>
    editor.document.getText(new vscode.Range(place.with({ character: 0 }), place));
  const before = lineSoFar();
  const word = await server.ask("nextWord");
  for (let tries = 0; word && tries < MOST_TRIES && lineSoFar() === before; tries++) {
    if (await editor.edit((edit) => edit.insert(place, word))) {
      return;
    }
  }
}
