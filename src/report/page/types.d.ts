// What the parcels hold. Tests are numbered by their position in `names`.

/** The parcel "summary". */
interface Summary {
  /** What other commands need to see the suite in the same way. */
  options: string[];
  names: string[];
  seconds: (number | null)[];
  stops: { threshold: number; caveats: string[] }[];
  /** The stop that the slider starts at. */
  start: number;
  flags: FlagRow[];
  /** What is left at the last stop. */
  coverage: { kind: string; all: number; kept: number } | null;
  /** The first `count` flags have evidence. */
  evidence: Parts;
  /** And so many tests their source. */
  excerpts: Parts;
  /** The candidates that stay, or that could not be checked. */
  unlisted: Record<UnlistedGroup, number>;
  atlas: Atlas;
  curves: { suggested: CurvePoint[]; recorded: CurvePoint[]; untimed: number };
  failures: { tests: number[]; message: string[]; clues: [place: string, why: string][] }[];
  unjudged: { why: string; tests: [test: number, reason: string][] }[];
  caveats: string[];
}

interface Parts {
  count: number;
  inParcel: number;
}

type UnlistedGroup = "refuted" | "spared" | "unchecked";
/** The parcel "reasons": the first of each group. */
type Reasons = Record<UnlistedGroup, [test: number, keeper: number, reason: string][]>;
/** The parcel "excerpts-N" has one for each test. */
type Excerpt = [place: string, lines: string[], moreLines: number];

type Confidence = "high" | "medium" | "low";
type FlagRow = [
  test: number,
  keeper: number,
  cost: number,
  confidence: Confidence,
  firstStop: number,
  lastStop: number,
  /** Missing for a candidate. */
  check?: Check,
];
type Check = [verdict: "copy" | "subsumed", mutantsTried: number, mutantsKilled: number];
type CurvePoint = [tests: number, seconds: number, covered: number];

interface Atlas {
  measures: Measure[];
  centres: [test: number, tests: number][];
  /** For each test. */
  centreOf: number[];
  radius: number;
}

interface Measure {
  group: string;
  name: string;
  meaning: string;
  isSymmetric: boolean;
  isCriterion: boolean;
  /** The parcel with what it compares, which may have found no room. */
  reach: string;
}

/**
 * The parcel "layout-N", for measure N; report/map.h explains it. "cells-N" has a byte for each
 * score, row by row, and if the measure is symmetric only up to the diagonal.
 */
interface Layout {
  order: number[];
  boxes: [
    count: number,
    least: number,
    lower: number,
    median: number,
    upper: number,
    most: number,
  ][];
  joints: [place: number, foot: number, otherPlace: number, otherFoot: number, height: number][];
  least: number;
}

type MentionKind = "code" | "call" | "endpoint" | "assertion" | "mutant";
/** The line is 0 if it is unknown. */
type Mention = [
  kind: MentionKind,
  text: string,
  file?: string,
  line?: number,
  functionName?: string,
];

/** The first few rows of each kind, and how many there are. */
interface Side {
  rows: [mention: number, what: string][];
  counts: Partial<Record<MentionKind, number>>;
}

interface Sides {
  first: Side;
  second: Side;
  both: Side;
  seesAssertions: boolean;
}

/** The parcel "evidence-N". */
interface Evidence {
  pairs: Sides[];
  mentions: Mention[];
}

/** The parcels "reach" and "reach-…": for each centre its mentions, each as its distance from the one before. */
interface Reach {
  steps: number[][];
  mentions: Mention[];
}

// What the scripts make of them.

interface Flag {
  /** In the summary. */
  position: number;
  test: number;
  keeper: number;
  cost: number;
  confidence: Confidence;
  verdict: Check[0] | "candidate";
  seconds: number;
}

interface Choices {
  threshold: number;
  search: string;
  isContainedOnly: boolean;
  unticked: string[];
}

interface Keeper {
  test: number;
  flags: Flag[];
  seconds: number;
}

interface ScoreMap extends Layout {
  measure: Measure;
  /** The whole square. */
  cells: Uint8Array;
  /** For each row and one more, the number of tests before it. */
  starts: number[];
  names: string[];
}

/** The square of the map that is shown, in tests. */
interface View {
  left: number;
  top: number;
  span: number;
}

interface Cell {
  row: number;
  column: number;
}
