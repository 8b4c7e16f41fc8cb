/** Commands that ask the translator something before they go to the server. */

import * as vscode from "vscode";
import type { Server } from "./server";

const THRESHOLDS = [
  { label: "Exact matches only", minimum: 100 },
  ...[95, 85, 75, 50].map((minimum) => ({ label: `Matches of ${minimum}% or more`, minimum })),
  { label: "Every open segment", minimum: 0 },
];
const MEMORIES = ["tmx", "gz", "xlf", "xliff", "sdlxliff", "po", "mo", "tbx", "tsv", "csv", "xlsx"];

export async function askTerm(server: Server): Promise<void> {
  const guess = await server.ask("guessTerm");
  const source = guess && (await input("Add a term", "The source term", guess.source));
  const target = source && (await input("Add a term", "Its translation", guess.target));
  if (target) {
    await server.ask("addTerm", { source, target });
  }
}

export async function askCorrection(server: Server, example: object): Promise<void> {
  const old = await server.ask("example", example);
  const target = old && (await input(old.source, "The corrected translation", old.target));
  if (target && target !== old.target) {
    await server.ask("correct", { ...example, target });
  }
}

export async function askPretranslate(server: Server): Promise<void> {
  const choice = await vscode.window.showQuickPick(THRESHOLDS, {
    title: "Pre-translate",
    placeHolder: "Only empty targets are filled, and they are marked for review",
  });
  if (choice) {
    await server.ask("pretranslate", { minimum: choice.minimum });
  }
}

export async function askLanguages(server: Server): Promise<void> {
  const languages = await languagesOf(server, {});
  if (languages) {
    await server.ask("setLanguages", languages);
  }
}

/** Makes a catalog from a template, or opens a new translation beside its source. */
export async function startTranslation(server: Server, file?: vscode.Uri): Promise<void> {
  const original = file ?? vscode.window.activeTextEditor?.document.uri;
  const about = { uri: original?.toString() };
  const languages = original && (await languagesOf(server, about));
  const created = languages && (await server.ask("start", { ...about, ...languages }));
  if (created) {
    const isCatalog = created.endsWith(".po");
    if (!isCatalog) {
      await vscode.window.showTextDocument(original, { preview: false });
    }
    const viewColumn = isCatalog ? vscode.ViewColumn.Active : vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(vscode.Uri.parse(created), { viewColumn, preview: false });
    await vscode.commands.executeCommand("bkb.next");
  }
}

export async function pickMemories(server: Server): Promise<void> {
  const sources = await server.ask("sources");
  if (!sources) {
    return;
  }
  const kept = sources.map(({ name, summary, path }) => ({
    label: name,
    description: summary,
    picked: true,
    path,
  }));
  const more = { label: "$(add) Add other files…", alwaysShow: true, path: "" };
  const chosen = await vscode.window.showQuickPick([...kept, more], {
    title: "Memories and glossaries",
    placeHolder: "Untick a file to take its text out of the bank",
    canPickMany: true,
  });
  if (chosen) {
    const remove = kept.filter((item) => !chosen.includes(item)).map((item) => item.path);
    await server.ask("rebuild", { add: chosen.includes(more) ? await browse() : [], remove });
  }
}

async function browse(): Promise<string[]> {
  const filters = { "Memories and glossaries": MEMORIES, "All files": ["*"] };
  const files = await vscode.window.showOpenDialog({ canSelectMany: true, filters });
  return files?.map((file) => file.fsPath) ?? [];
}

/** Asks only for the languages that neither the file nor the workspace gives. */
async function languagesOf(server: Server, about: object): Promise<object | undefined> {
  const known = await server.ask("guessLanguages", about);
  const ask = (side: string) => input(`The ${side} language`, "A code such as en, de or pt-BR");
  const source = known && (known.source ?? (await ask("source")));
  const target = source && (known.target ?? (await ask("target")));
  return target ? { source, target } : undefined;
}

/** A title is plain text, whereas a prompt may hold links. So users' text goes in the title. */
function input(title: string, prompt: string, value = ""): Thenable<string | undefined> {
  return vscode.window.showInputBox({ title, prompt, value, ignoreFocusOut: true });
}
