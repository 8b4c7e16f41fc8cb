/** The editor of an example's synchronous SSTC. The server draws it and keeps the corrections. */

import * as vscode from "vscode";
import { loadPage } from "./page";
import type { FromTrees } from "./protocol";
import type { Server } from "./server";

/** With no example given, it is the closest to the segment at the cursor. */
export async function showTrees(
  server: Server,
  extension: vscode.Uri,
  given?: object,
): Promise<void> {
  const uri = server.editor?.document.uri.toString();
  let trees = await server.ask(given ? "trees" : "closestTrees", given);
  if (!trees) {
    return;
  }
  const example = { uri, ...given, id: trees.id };
  const title = `Trees of ${trees.origin}`;
  const panel = vscode.window.createWebviewPanel("bkb.trees", title, vscode.ViewColumn.Active);
  loadPage(panel.webview, extension, "trees");
  panel.webview.onDidReceiveMessage(async ({ kind, ...change }: FromTrees) => {
    if (kind !== "ready") {
      trees = (await server.ask(kind, { ...example, ...change })) ?? trees;
    }
    await panel.webview.postMessage(trees);
  });
}
