/** The page of the SSTC editor: the server's picture, with words that can be picked. */

import type { FromTrees, Side, Trees } from "../src/protocol";
import { button, element, note } from "./dom";

interface Word {
  side: Side;
  word: number;
}

const HELP =
  "Pick a word. Then pick one in the other language to link or unlink the two, " +
  "or one in the same language to make that its head. " +
  "Keys: arrows move, Enter picks, Escape lets go, R makes the picked word the root.";

const host = acquireVsCodeApi();
const send = (message: FromTrees) => host.postMessage(message);

const picture = element("div", { id: "picture" });
const makeRoot = button("Make it the root", "Move the picked word to the top of its tree", () => {
  if (picked) {
    send({ kind: "hang", ...picked, head: null });
  }
  hold(undefined);
});
let picked: Word | undefined;
let focused: Word = { side: "source", word: 0 };

function find({ side, word }: Word): SVGElement | null {
  return picture.querySelector(`[data-side="${side}"][data-word="${word}"]`);
}

function hold(word: Word | undefined): void {
  picture.querySelector('[aria-pressed="true"]')?.setAttribute("aria-pressed", "false");
  picked = word;
  makeRoot.disabled = !word;
  if (word) {
    find(word)?.setAttribute("aria-pressed", "true");
  }
}

function pick(next: Word): void {
  if (picked && picked.side !== next.side) {
    const [source, target] = picked.side === "source" ? [picked, next] : [next, picked];
    send({ kind: "link", source: source.word, target: target.word });
  } else if (picked && picked.word !== next.word) {
    send({ kind: "hang", ...picked, head: next.word });
  }
  hold(picked ? undefined : next);
}

function press(event: KeyboardEvent, { side, word }: Word): void {
  const across = (other: Side) => find({ side: other, word }) ?? find({ side: other, word: 0 });
  const actions: Record<string, () => void> = {
    ArrowLeft: () => find({ side, word: word - 1 })?.focus(),
    ArrowRight: () => find({ side, word: word + 1 })?.focus(),
    ArrowUp: () => across("source")?.focus(),
    ArrowDown: () => across("target")?.focus(),
    Enter: () => pick({ side, word }),
    " ": () => pick({ side, word }),
    Escape: () => hold(undefined),
    r: () => makeRoot.click(),
  };
  if (event.key in actions) {
    event.preventDefault();
    actions[event.key]?.();
  }
}

function makePickable(label: SVGElement): void {
  const word = { side: label.dataset.side as Side, word: Number(label.dataset.word) };
  Object.assign(label, { tabIndex: 0, role: "button", ariaPressed: "false" });
  label.addEventListener("click", () => pick(word));
  label.addEventListener("focus", () => (focused = word));
  label.addEventListener("keydown", (event) => press(event, word));
}

window.addEventListener("message", ({ data }: MessageEvent<Trees>) => {
  const svg = new DOMParser().parseFromString(data.svg, "image/svg+xml").documentElement;
  picture.replaceChildren(svg);
  picture.querySelectorAll<SVGElement>("[data-word]").forEach(makePickable);
  find(focused)?.focus();
});

hold(undefined);
document.body.append(element("header", {}, note(HELP), makeRoot), picture);
send({ kind: "ready" });
