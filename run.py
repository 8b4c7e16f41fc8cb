"""Set up a checkout and run it. All that this installs goes into .venv/ and client-vscode/."""

import argparse
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
CLIENT = ROOT / "client-vscode"
BUNDLE = CLIENT / "bundled"
CONSTRAINTS = ROOT / "constraints.txt"
PINNED = ("--constraint", CONSTRAINTS.name)
DEVELOPMENT = ("--extra", "machine", "--extra", "parser", "--group", "dev")

# VS Code's name for each platform, and uv's.
PLATFORMS = {
    "darwin-arm64": "aarch64-apple-darwin",
    "darwin-x64": "x86_64-apple-darwin",
    "linux-arm64": "aarch64-unknown-linux-gnu",
    "linux-x64": "x86_64-unknown-linux-gnu",
    "win32-x64": "x86_64-pc-windows-msvc",
}


def demo(arguments: list[str]) -> None:
    """Draft the sample chapter, and open it in VS Code if `code` is on PATH."""
    install()
    if shutil.which("npm"):
        package([])
    else:
        print("Node.js is not installed, so the VS Code extension is not built.", file=sys.stderr)
    run("bkb", "demo", *arguments)


def test(arguments: list[str]) -> None:
    """Run the tests of the engine, the command line and the server."""
    install(*DEVELOPMENT)
    run("pytest", *arguments)


def editors(arguments: list[str]) -> None:
    """Run the tests in real editors. They need code-server, chromium and nvim on PATH."""
    install(*DEVELOPMENT)
    package([])
    run("pytest", "tests/editor", *arguments)


def check(arguments: list[str]) -> None:
    """Check style, types and layers."""
    install(*DEVELOPMENT)
    run("ruff", "check", *arguments)
    run("ruff", "format", "--check")
    run("mypy")
    run("lint-imports")
    install_client()
    run("npm", "run", "check", folder=CLIENT)


def package(platforms: list[str]) -> None:
    """Build client-vscode/bkb.vsix, or for each platform named an edition needing no Python."""
    if unknown := set(platforms) - set(PLATFORMS):
        sys.exit(f"{', '.join(unknown)}: choose platforms from {', '.join(PLATFORMS)}.")
    install()
    install_client()
    shutil.copy(ROOT / "LICENSE", CLIENT)
    for platform in platforms or [""]:
        shutil.rmtree(BUNDLE, ignore_errors=True)
        run("uv", "build", "--quiet", "--wheel", "--out-dir", str(BUNDLE))
        shutil.copy(CONSTRAINTS, BUNDLE)
        options = ["--out", "bkb.vsix"]
        if platform:
            bundle_uv(platform)
            options = ["--out", f"bkb-{platform}.vsix", "--target", platform]
        run("npm", "run", "--silent", "package", "--", *options, folder=CLIENT)


def pin(arguments: list[str]) -> None:
    """Bring constraints.txt in line with pyproject.toml. Add --upgrade for newer versions."""
    install()
    options = "--quiet", "--universal", "--no-header", "--no-annotate", *DEVELOPMENT, *arguments
    run("uv", "pip", "compile", "pyproject.toml", "--output-file", CONSTRAINTS.name, *options)


def install(*extras: str) -> None:
    if not shutil.which("uv", path=PROGRAMS):
        print(f"Making {VENV}", file=sys.stderr)
        venv.create(VENV, with_pip=True)
        run("python", "-m", "pip", "install", "--quiet", *PINNED, "uv")
    stamp = VENV / ("installed-for-development" if extras else "installed")
    project = "--editable", ".", "--requirement", "pyproject.toml", *extras
    command = "uv", "pip", "install", "--compile-bytecode", *PINNED, *project
    run_if_changed([ROOT / "pyproject.toml", CONSTRAINTS], stamp, *command)


def install_client() -> None:
    stamp = CLIENT / "node_modules" / "installed"
    run_if_changed([CLIENT / "package-lock.json"], stamp, "npm", "ci", folder=CLIENT)


def bundle_uv(platform: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        wanted = "--python-platform", PLATFORMS[platform], "--target", folder
        run("uv", "pip", "install", "--quiet", *PINNED, *wanted, "uv")
        name = "uv.exe" if platform.startswith("win32") else "uv"
        shutil.copy(next(Path(folder).glob(f"*/{name}")), BUNDLE)


def run_if_changed(inputs: list[Path], stamp: Path, *command: str, folder: Path = ROOT) -> None:
    """Run a command, unless it has already succeeded with these very inputs."""
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).digest()
    if not stamp.exists() or stamp.read_bytes() != digest:
        run(*command, folder=folder)
        stamp.write_bytes(digest)


def run(name: str, *arguments: str, folder: Path = ROOT) -> None:
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    program = shutil.which(name, path=path)
    if program is None:
        sys.exit(f"{name} is not on PATH. Install it, and run this again.")
    environment = {**os.environ, "PATH": path, "VIRTUAL_ENV": str(VENV)}
    if status := subprocess.call([program, *arguments], cwd=folder, env=environment):
        sys.exit(status)


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("bkb needs Python 3.11 or later.")
    parser = argparse.ArgumentParser(description=__doc__)
    tasks = parser.add_subparsers(required=True, metavar="TASK")
    for task in (demo, test, editors, check, package, pin):
        tasks.add_parser(task.__name__, help=task.__doc__).set_defaults(task=task)
    chosen, arguments = parser.parse_known_args()
    chosen.task(arguments)


if __name__ == "__main__":
    main()
