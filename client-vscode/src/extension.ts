/** Starts the server, binds keys and shows panels. All knowledge of translation is the server's. */

import * as vscode from "vscode";
import { Cursor } from "./cursor";
import * as dialogs from "./dialogs";
import { acceptWord, showAlternative } from "./ghost";
import { Server } from "./server";
import { showMenu, showStatus } from "./status";
import { showTrees } from "./trees";
import { Workbench } from "./workbench";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context));
  const cursor = new Cursor(server);
  const workbench = new Workbench(server, context.extensionUri);
  const restart = () => server.restart().then(() => cursor.reenter());

  // The language client registers the other commands, which are the server's own.
  const commands: Record<string, (argument: never) => unknown> = {
    acceptWord: () => acceptWord(server),
    showAlternative: (given?: { step: number }) => showAlternative(server, given?.step),
    lookUp: () => workbench.lookUp(),
    showTrees: (example?: object) => showTrees(server, context.extensionUri, example),
    askTerm: () => dialogs.askTerm(server),
    askCorrection: (example: object) => dialogs.askCorrection(server, example),
    askPretranslate: () => dialogs.askPretranslate(server),
    askLanguages: () => dialogs.askLanguages(server),
    pickMemories: () => dialogs.pickMemories(server),
    startTranslation: (file?: vscode.Uri) => dialogs.startTranslation(server, file),
    showMenu,
    restart,
  };
  context.subscriptions.push(
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`bkb.${name}`, run),
    ),
    cursor,
    showStatus(server),
    vscode.window.registerWebviewViewProvider("bkb.workbench", workbench),
    server.onCommand(() => cursor.reenter()),
    cursor.onMoved(() => workbench.refresh()),
    server.onStatus((status) => Promise.all([cursor.hear(status), workbench.refresh()])),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) =>
      change.affectsConfiguration("bkb") ? restart() : undefined,
    ),
  );
  // The server starts with the first question, which is asked once a document is open.
  void cursor.follow();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
