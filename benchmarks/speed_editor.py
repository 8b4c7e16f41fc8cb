"""An editor that adds as little as it can to the time of the server that it drives."""

import json
import subprocess
import sys
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import Any, Self

from corpora import Pair
from speed_sets import Bench, Layout

_AUTOMATIC = {"triggerKind": 2}


class Editor:
    """Starts a server on a workspace. `seconds` lists the time of each request, by its name."""

    def __init__(self, bench: Bench, folder: Path, bank: Path | None) -> None:
        self.seconds: dict[str, list[float]] = defaultdict(list)
        self.process = subprocess.Popen(["bkb-lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.now = bench.clock(self.process.pid)
        self.started = self.now()
        self._folder, self._numbers, self._answers = folder, count(), {}
        options = {"bank": bank and str(bank), "trusted": True}
        self.request(
            "initialize", capabilities={}, rootUri=folder.as_uri(), initializationOptions=options
        )
        self._send(method="initialized", params={})

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._await(self._send(id=next(self._numbers), method="shutdown"))
        self._send(method="exit")
        self.process.communicate()

    def open(self, layout: Layout, pairs: list[Pair]) -> None:
        self._layout, self.uri = layout, (self._folder / f"job{layout.suffix}").as_uri()
        document = {"uri": self.uri, "languageId": "", "version": 0, "text": layout.text(pairs)}
        self._send(method="textDocument/didOpen", params={"textDocument": document})

    def go_to(self, segment: int, side: str = "target", column: int = 0) -> None:
        line, start = self._layout.start_of(side, segment)
        self.position = {"line": line, "character": start + column}

    def type(self, text: str) -> None:
        """Insert text at the cursor, and wait for the ghost text after it."""
        start = self.now()
        self._replace("", text)
        self.ask("inlineCompletion", context=_AUTOMATIC)
        self.seconds["key"].append(self.now() - start)

    def erase(self, text: str) -> None:
        """Delete text that stands before the cursor."""
        self._replace(text, "")

    def ask(self, feature: str, **params: object) -> Any:
        place = {"textDocument": {"uri": self.uri}, "position": self.position}
        return self.request(f"textDocument/{feature}", **place, **params)

    def command(self, name: str, **details: object) -> Any:
        start = self.now()
        answer = self._await(self.start_command(name, **details))
        self.seconds[name].append(self.now() - start)
        return answer

    def start_command(self, name: str, **details: object) -> int:
        argument = {"uri": self.uri, "position": self.position, **details}
        params = {"command": f"bkb.{name}", "arguments": [argument]}
        return self._send(id=next(self._numbers), method="workspace/executeCommand", params=params)

    def is_answered(self, number: int) -> bool:
        return number in self._answers

    def request(self, method: str, **params: object) -> Any:
        start = self.now()
        answer = self._await(self._send(id=next(self._numbers), method=method, params=params))
        self.seconds[method.removeprefix("textDocument/")].append(self.now() - start)
        return answer

    def _replace(self, old: str, new: str) -> None:
        old, new = map(self._layout.escape, (old, new))
        start = _moved(self.position, -_columns(old))
        change = {"range": {"start": start, "end": self.position}, "text": new}
        document = {"uri": self.uri, "version": next(self._numbers)}
        params = {"textDocument": document, "contentChanges": [change]}
        self._send(method="textDocument/didChange", params=params)
        self.position = _moved(start, _columns(new))

    def _send(self, **message: Any) -> int:
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(f"Content-Length: {len(body)}\r\n\r\n".encode() + body)
        self.process.stdin.flush()
        return message.get("id", -1)

    def _await(self, number: int) -> Any:
        while number not in self._answers:
            message = self._receive()
            if "method" not in message:
                self._answers[message["id"]] = message
            elif "id" in message:  # declining edits keeps each segment on its line
                is_edit = message["method"] == "workspace/applyEdit"
                self._send(id=message["id"], result={"applied": False} if is_edit else None)
        if "error" in (answer := self._answers.pop(number)):
            sys.exit(f"The server refused: {answer['error']['message']}")
        return answer.get("result")

    def _receive(self) -> Any:
        headers = {}
        while line := self.process.stdout.readline().strip():
            name, _, value = line.partition(b":")
            headers[name] = value
        if not headers:
            sys.exit("The server has ended.")
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))


def _columns(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


def _moved(position: dict[str, int], columns: int) -> dict[str, int]:
    return {**position, "character": position["character"] + columns}
