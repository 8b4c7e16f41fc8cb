/** The language server's life, and the way to ask it things. */

import * as vscode from "vscode";
import {
  ErrorCodes,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  LSPErrorCodes,
  ResponseError,
} from "vscode-languageclient/node";
import { engineName, findServer } from "./executable";
import { provideGhost } from "./ghost";
import type { Answers, Status } from "./protocol";

const SUFFIXES = "po,xlf,xliff,sdlxliff,mqxliff,tsv,csv,md,markdown,txt";
// Patterns tell CSV from csv, even on Windows.
const IN_ANY_CASE = SUFFIXES.replace(/\w/g, (letter) => `[${letter}${letter.toUpperCase()}]`);
const DOCUMENTS = [{ scheme: "file", pattern: `**/*.{${IN_ANY_CASE}}` }];
const LINKED_FROM_HOVERS = ["bkb.openExample", "bkb.askCorrection", "bkb.forget", "bkb.showTrees"];

export function isDocument(document: vscode.TextDocument): boolean {
  return vscode.languages.match(DOCUMENTS, document) > 0;
}

export class Server {
  private client: LanguageClient | undefined;
  private starting: Promise<void> | undefined;
  private isRestartQueued = false;
  private lastEditor = vscode.window.activeTextEditor;
  private readonly log = vscode.window.createOutputChannel("bkb", { log: true });
  private readonly statuses = new vscode.EventEmitter<Status>();
  private readonly commands = new vscode.EventEmitter<void>();
  readonly onStatus = this.statuses.event;
  /** The translator has run one of the server's commands. */
  readonly onCommand = this.commands.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    const following = vscode.window.onDidChangeActiveTextEditor((editor) => {
      this.lastEditor = editor && isDocument(editor.document) ? editor : this.lastEditor;
    });
    context.subscriptions.push(this.log, this.statuses, this.commands, following);
  }

  /** The editor that commands are about. It stays so while a panel has the focus. */
  get editor(): vscode.TextEditor | undefined {
    return this.lastEditor;
  }

  start(): Promise<void> {
    return (this.starting ??= this.launch());
  }

  /** A restart waits for a start that is under way. Several that wait count as one. */
  async restart(): Promise<void> {
    if (!this.isRestartQueued) {
      this.isRestartQueued = true;
      this.starting = this.starting?.then(() => this.stop()).then(() => this.launch());
    }
    await this.start();
  }

  async stop(): Promise<void> {
    await this.client?.stop().catch((error: unknown) => this.log.warn(String(error)));
    this.client = undefined;
  }

  /** Runs a command at the cursor. A refusal is shown to the user, and answers undefined. */
  async ask<Name extends keyof Answers>(
    name: Name,
    details: object = {},
  ): Promise<Answers[Name] | undefined> {
    return (await this.execute(`bkb.${name}`, details)) as Answers[Name] | undefined;
  }

  private async execute(command: string, details: unknown): Promise<unknown> {
    await this.start();
    // Menus pass the file's address, which says nothing that the cursor does not.
    const given = details instanceof vscode.Uri ? {} : (details as object);
    const params = { command, arguments: [{ ...this.cursor(), ...given }] };
    try {
      return await this.client?.sendRequest(ExecuteCommandRequest.type, params);
    } catch (error) {
      if (error instanceof ResponseError && error.code === LSPErrorCodes.RequestFailed) {
        void vscode.window.showWarningMessage(error.message);
      } else {
        this.log.error(`${command}: ${String(error)}`);
      }
      if (error instanceof ResponseError && error.code === ErrorCodes.InternalError) {
        void this.offerHelp(`${command} failed.`, "Restart the Server");
      }
      return undefined;
    }
  }

  private cursor(): object {
    if (!this.lastEditor) {
      return {};
    }
    const { document, selection } = this.lastEditor;
    const [position, end] = [selection.start, selection.end].map(({ line, character }) => ({
      line,
      character,
    }));
    return { uri: document.uri.toString(), version: document.version, position, end };
  }

  private async launch(): Promise<void> {
    this.isRestartQueued = false;
    try {
      const command = await findServer(this.context, this.log);
      const options = { cwd: this.context.extensionPath };
      const client = new LanguageClient("bkb", "bkb", { command, options }, this.clientOptions());
      client.onNotification("bkb/status", (status: Status) => this.statuses.fire(status));
      await client.start();
      this.client = client;
      await vscode.commands.executeCommand("setContext", "bkb.isRunning", true);
    } catch (error) {
      const problem = error instanceof Error ? error.message : String(error);
      void this.offerHelp(`bkb cannot start. ${problem}`, "Try Again");
    }
  }

  private async offerHelp(problem: string, remedy: string): Promise<void> {
    const choice = await vscode.window.showErrorMessage(withoutLinks(problem), remedy, "Show Log");
    if (choice === remedy) {
      await this.restart();
    } else if (choice) {
      this.log.show();
    }
  }

  private clientOptions(): LanguageClientOptions {
    return {
      documentSelector: DOCUMENTS,
      outputChannel: this.log,
      initializationOptions: {
        trusted: vscode.workspace.isTrusted,
        markdown: "vscode",
        engine: engineName(),
      },
      markdown: { supportHtml: true, isTrusted: { enabledCommands: LINKED_FROM_HOVERS } },
      middleware: {
        executeCommand: (command, args) =>
          this.execute(command, args[0]).finally(() => this.commands.fire()),
        provideInlineCompletionItems: provideGhost,
      },
    };
  }
}

/** Notifications turn [text](address) into links, and messages quote the user's files. */
function withoutLinks(message: string): string {
  return message.replaceAll("](", "] (");
}
