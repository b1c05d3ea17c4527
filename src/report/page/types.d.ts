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
  evidence: { count: number; inParcel: number };
  atlas: Atlas;
  curves: { suggested: CurvePoint[]; recorded: CurvePoint[]; untimed: number };
  failures: { tests: number[]; message: string[]; clues: [place: string, why: string][] }[];
  unjudged: { why: string; tests: [test: number, reason: string][] }[];
  caveats: string[];
}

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
  centres: [name: string, tests: number][];
  /** For each test. */
  centreOf: number[];
  radius: number;
  hasReach: boolean;
}

interface Measure {
  group: string;
  name: string;
  meaning: string;
  isSymmetric: boolean;
  isCriterion: boolean;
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

type MentionKind = "code" | "call" | "endpoint" | "assertion";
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

/** The parcel "reach": for each centre its mentions, each as its distance from the one before. */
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
