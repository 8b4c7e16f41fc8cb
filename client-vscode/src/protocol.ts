/** What the server's own commands answer. The panels share these types. */

/** Text to show. The style says how, so the text itself is never markup. */
export interface Run {
  text: string;
  style: "plain" | "marked" | "added" | "dropped" | "tag";
}

export interface Example {
  id: number;
  source: Run[];
  target: Run[];
  origin: string;
}

export interface Description {
  source: Run[];
  target: Run[];
  context: string;
  matches: { score: number; example: Example }[];
  terms: Term[];
}

export interface Term {
  source: string;
  target: string;
}

export interface Rendering {
  text: string;
  count: number;
  examples: Example[];
}

export interface Whereabouts {
  segment: number;
  inTarget: boolean;
  /** At the end of a target that can be typed in. */
  atEnd: boolean;
  isOpen: boolean;
  /** Where source and translation are two files: the segment's place in the other one. */
  beside: Location | null;
}

export interface Location {
  uri: string;
  range: Range;
}

export interface Range {
  start: { line: number; character: number };
  end: { line: number; character: number };
}

export interface Status {
  uri: string;
  /** Null where neither the file nor the workspace gives them. */
  languages: { source: string; target: string } | null;
  /** Null until the bank is opened. */
  examples: number | null;
  done: number;
  total: number;
  /** The local model, once one is in use. */
  machine?: { state: string; message: string } | null;
}

export interface Source {
  path: string;
  name: string;
  summary: string;
}

export interface Trees {
  id: number;
  svg: string;
  origin: string;
}

export type Side = "source" | "target";

export interface Answers {
  locate: Whereabouts | null;
  counterparts: Location[];
  /** True if the local model had to be waited for. */
  prepare: true | null;
  nextWord: string;
  chooseAlternative: null;
  describe: Description | null;
  selectedPhrase: string;
  search: Rendering[];
  guessTerm: Term;
  addTerm: null;
  pretranslate: null;
  example: Term;
  correct: null;
  closestTrees: Trees;
  trees: Trees;
  link: Trees;
  hang: Trees;
  sources: Source[];
  rebuild: null;
  guessLanguages: { source: string | null; target: string | null };
  setLanguages: null;
  start: string;
}

export type ToWorkbench =
  | { kind: "segment"; description: Description | null }
  | { kind: "found"; phrase: string; renderings: Rendering[] };

export type ExampleAction = "openExample" | "askCorrection" | "forget" | "showTrees";

export type FromWorkbench =
  | { kind: "ready" }
  | { kind: "search"; phrase: string }
  | { kind: "useMatch"; number: number }
  | { kind: "example"; action: ExampleAction; id: number };

export type FromTrees =
  | { kind: "ready" }
  | { kind: "link"; source: number; target: number }
  | { kind: "hang"; side: Side; word: number; head: number | null };
