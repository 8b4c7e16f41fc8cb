/** The empty page that a panel's script fills. It can load nothing but the extension's own files. */

import * as vscode from "vscode";

export function loadPage(webview: vscode.Webview, extension: vscode.Uri, script: string): void {
  const folder = vscode.Uri.joinPath(extension, "dist", "panels");
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name));
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!DOCTYPE html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="${policy}">
        <link rel="stylesheet" href="${address("style.css").toString()}">
      </head>
      <body><script src="${address(`${script}.js`).toString()}"></script></body>
    </html>`;
}
