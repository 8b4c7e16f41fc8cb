/** Finds the server: the setting, then PATH, then the wheel that ships in the extension. */

import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { chmod, mkdir, mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import * as path from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const IS_WINDOWS = process.platform === "win32";
const PYTHONS = ["python3.13", "python3.12", "python3.11", "python3", "python", "py"];
const IS_RECENT = "import sys; sys.exit(sys.version_info < (3, 11))";
const PYTHON_FOR_UV = ">=3.11,<3.14"; // every platform has wheels for these
const DIGEST_LENGTH = 12; // enough to tell wheels apart, and Windows limits the length of paths
const FINISHED = "finished";

export async function findServer(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<string> {
  // VS Code leaves out a workspace's value of this setting until the workspace is trusted.
  const configured = vscode.workspace.getConfiguration("bkb").get<string>("serverPath");
  if (configured && !(path.isAbsolute(configured) && existsSync(configured))) {
    throw new Error(`There is no ${configured}. Give bkb.serverPath a full path, or clear it.`);
  }
  const server = configured || onPath("bkb-lsp") || (await bundledServer(context, log));
  log.info(`Using ${server}`);
  return server;
}

/** The local model that the settings name, if any. */
export function engineName(): string {
  return vscode.workspace.getConfiguration("bkb").get("engine", "");
}

function program(folder: string, name: string): string {
  return path.join(folder, IS_WINDOWS ? `${name}.exe` : name);
}

function inEnvironment(environment: string, name: string): string {
  return program(path.join(environment, IS_WINDOWS ? "Scripts" : "bin"), name);
}

/** Relative entries are passed over, since they could reach into an untrusted workspace. */
function onPath(name: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => program(folder, name))
    .find((file) => existsSync(file));
}

async function bundledServer(
  context: vscode.ExtensionContext,
  log: vscode.LogOutputChannel,
): Promise<string> {
  const bundle = context.asAbsolutePath("bundled");
  const wheel = path.join(bundle, (await readdir(bundle)).find((f) => f.endsWith(".whl")) ?? "");
  const digest = createHash("sha256").update(await readFile(wheel));
  const storage = context.globalStorageUri.fsPath;
  const version = path.join(storage, `server-${digest.digest("hex").slice(0, DIGEST_LENGTH)}-`);
  // A window without a model can use either server, so it never removes another window's.
  const [prefix, extras] = engineName() ? [`${version}machine-`, "[machine]"] : [version, ""];
  await mkdir(storage, { recursive: true });
  const present = (await readdir(storage)).map((name) => path.join(storage, name));
  let environment = present.find((f) => f.startsWith(prefix) && existsSync(path.join(f, FINISHED)));
  if (!environment) {
    // Each attempt has a folder of its own, since two windows may start at once.
    environment = await mkdtemp(prefix);
    await setUp(wheel + extras, environment, log);
    for (const old of present.filter((folder) => !folder.startsWith(version))) {
      // Windows refuses while another window still runs that server.
      await rm(old, { recursive: true }).catch((error: unknown) => log.warn(String(error)));
    }
  }
  return inEnvironment(environment, "bkb-lsp");
}

async function setUp(
  wheel: string,
  environment: string,
  log: vscode.LogOutputChannel,
): Promise<void> {
  const title = "Setting up bkb, once. This takes a few minutes.";
  const options = { location: vscode.ProgressLocation.Notification, title };
  try {
    await vscode.window.withProgress(options, () => install(wheel, environment));
    await writeFile(path.join(environment, FINISHED), "");
  } catch (error) {
    log.error(String(error));
    await rm(environment, { recursive: true });
    throw new Error(
      "Its server could not be set up. That needs an internet connection, and either " +
        "Python 3.11 or later or the edition of this extension for your platform.",
      { cause: error },
    );
  }
}

async function install(wheel: string, environment: string): Promise<void> {
  const bundle = path.dirname(wheel);
  // uv splits the value of --constraint at spaces, so the file is named from its own folder.
  const packages = ["--constraint", "constraints.txt", "--only-binary=:all:", wheel];
  const run = (file: string, ...args: string[]) => promisify(execFile)(file, args, { cwd: bundle });
  const python = inEnvironment(environment, "python");
  const uv = program(bundle, "uv");
  if (existsSync(uv)) {
    await chmod(uv, 0o755);
    await run(uv, "venv", "--python", PYTHON_FOR_UV, environment);
    await run(uv, "pip", "install", "--compile-bytecode", "--python", python, ...packages);
  } else {
    await run(await findPython(run), "-m", "venv", environment);
    await run(python, "-m", "pip", "install", "--quiet", ...packages);
  }
}

async function findPython(
  run: (file: string, ...args: string[]) => Promise<unknown>,
): Promise<string> {
  for (const python of PYTHONS.map(onPath)) {
    if (python && (await run(python, "-c", IS_RECENT).catch(() => false))) {
      return python;
    }
  }
  throw new Error("There is no Python 3.11 or later on PATH.");
}
