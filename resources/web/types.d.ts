// What gui/chancelab_gui/features/web/ records. A number named `piece` or `film` is that of a piece.

/**
 * A kind, a place, a fill and a pen, and then what that kind needs. −1 is no fill, pen or clip.
 * A line or a polygon has the step to each corner from the one before.
 */
type Mark = [number, number, number, number, ...(number | string)[]];

interface Reel {
  size: [number, number];
  fills: string[];
  pens: [colour: string, width: number, join: CanvasLineJoin, dashes: number[]][];
  paths: [data: string, rule: CanvasFillRule][];
  places: [a: number, b: number, c: number, d: number, e: number, f: number, opacity: number, clip: number][];
  clips: [place: number, x: number, y: number, width: number, height: number][];
  marks: Mark[];
  /** For each frame, the first and the length of each stretch of marks. */
  frames: number[][];
}

type Shot = [
  time: number,
  step: number,
  kind: number,
  frame: number,
  heading: number,
  caption: number,
  chance: number,
  /** For how long before its time the picture moves towards it. */
  lead: number,
];

interface Film {
  reel: Reel;
  words: string[];
  shots: Shot[];
}

interface Still {
  reel: Reel;
  words: string;
}

interface ExplainPage {
  title: string;
  paragraphs: string[];
  formulas: { latex: string; svg: string; width: number }[];
  picture: Still;
}

interface Figure {
  title: string;
  note: string;
  picture: Still;
  narrow: Still | null;
  table: { columns: string[]; rows: string[][]; total: number } | null;
}

interface Column {
  x: number;
  label: string;
  hue: string;
  exact: number | null;
  /** The first trial that lands in it, or 0. */
  example: number;
  /** Words for a range that ends here. The column of unfinished trials has none. */
  ends: { first: string; last: string; down: string; up: string } | null;
}

interface Bars {
  title: string;
  measure: string;
  axisLabel: string;
  span: [number, number];
  columns: Column[];
  /** The exact chance below the first column and above the last. */
  beyond: [number, number] | null;
  /** The chance that a trial ends. */
  ending: number;
  ticks: [width: number, ticks: [x: number, text: string][]][];
  sides: { names: [string, string]; x: number } | null;
  asked: [number, number][];
  /** The x of 0 and of each unit more, if a guess is a value on this axis. */
  scale: [number, number] | null;
  log: boolean;
  cumulative: boolean;
  counts: boolean;
}

interface Line {
  label: string;
  isChance: boolean;
  exact: string;
  remark: string;
  note: string;
  /** One for each trial that finished. */
  values: number[];
}

interface Tally {
  trials: number;
  rejected: number;
  finished: number;
  counts: number[];
  moments: [mean: number | null, stderr: number | null][];
}

interface Results {
  /** Each trial's column, or −1 if it was set aside. */
  columns: number[];
  lines: Line[];
  highlights: [string, string][];
  wrong: string[];
  given: string;
  saved: Tally | null;
}

interface Recording {
  seed: number;
  /** By trial: its film, and perhaps another for while the answer is hidden. */
  films: Record<number, number[]>;
  outlook: boolean;
  histogram: Bars;
  results: Results;
}

interface Part {
  kind: "play" | "explain" | "figure";
  name: string;
  piece: number;
  tells: boolean;
  page?: number;
  trials?: number;
  trial?: number;
  step?: number | null;
}

type Hidden = "" | "exact" | "all";

interface Take {
  label: string;
  puzzle: string;
  story: string;
  question: string;
  setting: string;
  remarks: string[];
  hidden: Hidden;
  parts: Part[];
  opens: number;
}

interface Experiment {
  title: string;
  notes: string;
  parameter: string;
  chosen: number;
  takes: Take[];
}

interface Contents {
  title: string;
  fonts: Record<string, number>;
  experiments: Experiment[];
  /** A page with this plays one trial, and has nothing else. */
  film?: number;
}

/** What the reader has done about the answer. */
interface Veil {
  hidden: Hidden;
  guess: string;
}

/** A part of a take, on show. */
interface View {
  element: HTMLElement;
  /** Follow a change of the veil. */
  refresh?(): void;
  /** It has gone out of sight. */
  rest?(): void;
  /** Whether the key was of use. */
  press?(key: string): boolean;
}
