/** The page of the side panel. */

import type {
  Description,
  Example,
  ExampleAction,
  FromWorkbench,
  Rendering,
  Run,
  ToWorkbench,
} from "../src/protocol";
import { button, element, note } from "./dom";

const TAGS = { plain: "span", marked: "mark", added: "ins", dropped: "del", tag: "bdi" } as const;
const ACTIONS: [ExampleAction, string, string][] = [
  ["askCorrection", "Correct", "Correct this example's translation"],
  ["forget", "Forget", "Never use this example again"],
  ["showTrees", "Trees", "Edit this example's word links and trees"],
];

const host = acquireVsCodeApi();
const send = (message: FromWorkbench) => host.postMessage(message);

const segment = element("div", { id: "segment" });
const found = element("div", { id: "found", ariaLive: "polite" });
const search = element("input", {
  type: "search",
  dir: "auto",
  placeholder: "Search either language",
  ariaLabel: "Concordance search",
  onchange: () => send({ kind: "search", phrase: search.value.trim() }),
});
let shown: Description | null | undefined;

function text(runs: Run[], className: string): HTMLElement {
  const parts = runs.map((run) => element(TAGS[run.style], { className: run.style }, run.text));
  return element("p", { className, dir: "auto" }, ...parts);
}

function example({ id, source, target, origin }: Example, ...badges: Node[]): HTMLElement {
  const act = (action: ExampleAction) => () => send({ kind: "example", action, id });
  const place = button(origin, "Open this example in its file", act("openExample"));
  const actions = ACTIONS.map(([action, label, title]) => button(label, title, act(action)));
  place.className = "origin";
  return element(
    "article",
    {},
    text(source, "source"),
    text(target, "target"),
    element("footer", {}, ...badges, place, element("span", { className: "actions" }, ...actions)),
  );
}

function match({ score, example: matched }: Description["matches"][0], index: number): Node {
  const number = index + 1;
  const use = button(`${score}%`, `Insert this match, repaired (Ctrl+${number})`, () =>
    send({ kind: "useMatch", number }),
  );
  use.className = score === 100 ? "score exact" : "score";
  return example(matched, use, element("kbd", {}, `Ctrl+${number}`));
}

function describe({ source, target, context, matches, terms }: Description): Node[] {
  const heading = (title: string) => element("h2", {}, title);
  const glossary = terms.flatMap((term) => [
    element("dt", { dir: "auto" }, term.source),
    element("dd", { dir: "auto" }, term.target),
  ]);
  return [
    element("section", {}, text(source, "source"), text(target, "target"), note(context)),
    ...(terms.length ? [heading("Terms"), element("dl", {}, ...glossary)] : []),
    heading("Matches"),
    ...(matches.length ? matches.map(match) : [note("No example is close to this segment.")]),
  ];
}

function rendering({ text: wording, count, examples }: Rendering, index: number): Node {
  const title = element("bdi", {}, wording || "(no counterpart)");
  const summary = element(
    "summary",
    {},
    title,
    element("span", { className: "count" }, `${count}`),
  );
  return element("details", { open: index === 0 }, summary, ...examples.map((e) => example(e)));
}

function showSegment(description: Description | null): void {
  if (JSON.stringify(description) === JSON.stringify(shown)) {
    return; // drawing it again would lose the focus
  }
  if (JSON.stringify(description?.source) !== JSON.stringify(shown?.source)) {
    window.scrollTo(0, 0);
  }
  shown = description;
  const hint = note("Put the cursor in a segment to see its matches.");
  segment.replaceChildren(...(description ? describe(description) : [hint]));
}

window.addEventListener("message", ({ data }: MessageEvent<ToWorkbench>) => {
  if (data.kind === "segment") {
    showSegment(data.description);
  } else {
    const nothing = data.phrase ? [note("No example holds this phrase.")] : [];
    search.value = data.phrase;
    found.replaceChildren(...(data.renderings.length ? data.renderings.map(rendering) : nothing));
    if (data.phrase) {
      search.scrollIntoView();
    }
  }
});

document.body.append(segment, element("h2", {}, "Concordance"), search, found);
send({ kind: "ready" });
