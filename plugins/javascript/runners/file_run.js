// One run of one file of tests, as a runner's adapter reports it. This class names the tests and
// leaves out those that were not chosen; the recorder and the bench of mutants extend it.
//
// The files of this folder also make up the script that `--for` writes, so they need no other.
"use strict";

const { createHash } = require("node:crypto");
const { readFileSync } = require("node:fs");
const { relative } = require("node:path");

/**
 * @typedef {{runner: string, path: string, project?: string, environment?: string, process?: object, mapOf?: (name:
 *   string) => string | undefined}} Source
 */
/** @typedef {{file: string, line: number, column: number}} Frame */
/** @typedef {{name: string, title: string, frames?: Frame[], overlaps?: boolean}} Case */
/** @typedef {{outcome: string, error?: any, seconds?: number, isFlaky?: boolean}} Result */
/** @typedef {(source: Source) => FileRun} Begin */
/**
 * What is known of one file: whether each test is to run, and the digest of a text that can hold no
 * other tests.
 * @typedef {{tests: Record<string, boolean>, digest?: string}} KnownFile
 */
/** @typedef {{files: Record<string, KnownFile>, runsNew: boolean}} Choice */

const SEPARATOR = " > ";

/** @param {string} text */
function escape(text) {
  const spell = (/** @type {string} */ own) =>
    `\\u${own.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return text.replace(/[\p{Cc}\p{Cs}\u2028\u2029]/gu, spell).replace(/ (?= *$)/g, spell);
}

/** @param {string} path */
function digestOfFile(path) {
  return createHash("sha256").update(readFileSync(path)).digest("hex").slice(0, 20);
}

class FileRun {
  /** @type {Choice | undefined} */
  static choice;
  /** Where the command was given. Names start from there. */
  static folder = (process.env.TESTKIN_FOLDER ??= process.cwd());

  /** Whether it runs one test again and again, by way of repeats(). */
  isBench = false;
  keepsSnapshots = false;

  /** @param {Source} source */
  constructor(source) {
    this.source = source;
    const project = source.project ? `[${source.project}] ` : "";
    this.name = escape(project + relative(FileRun.folder, source.path));
    this.known = FileRun.choice?.files[this.name];
    /** How many tests have each title. @type {Map<string, number>} */
    this.counts = new Map();
  }

  /**
   * Where the test that is being declared is written.
   * @returns {Frame[] | undefined}
   */
  locate() {
    return undefined;
  }

  /**
   * Tests of one title are told apart by their order.
   * @param {unknown[]} titles
   * @param {Frame[]} [frames]
   * @returns {Case}
   */
  declare(titles, frames) {
    const title = [this.name, ...titles.map((own) => escape(`${own}`))].join(SEPARATOR);
    let name = title;
    for (let count = 2; this.counts.has(name); count++) name = `${title} [${count}]`;
    this.counts.set(name, 0);
    this.counts.set(title, (this.counts.get(title) ?? 0) + 1);
    return { name, title, frames };
  }

  /**
   * If a title has gained or lost a test, the numbers may have moved.
   * @param {Case} test
   */
  leavesOut({ name, title }) {
    if (!FileRun.choice) return false;
    const tests = this.known?.tests ?? {};
    const count = this.counts.get(title) ?? 1;
    const knows = (/** @type {number} */ number) =>
      `${title}${number > 1 ? ` [${number}]` : ""}` in tests;
    const isKnown = name in tests && knows(count) && !knows(count + 1);
    return !(isKnown ? tests[name] : FileRun.choice.runsNew || tests[name]);
  }

  /** Whether the file need not even be loaded. */
  leavesOutAll() {
    if (!FileRun.choice || Object.values(this.known?.tests ?? {}).includes(true)) return false;
    return !FileRun.choice.runsNew || this.known?.digest === digestOfFile(this.source.path);
  }

  /** These two go around a group of tests, with its hooks. */
  enter() {}
  leave() {}

  /** @param {Case} _test */
  start(_test) {}
  /**
   * Without a result, the runner will try the test again.
   * @param {Case} _test
   * @param {Result} [_result]
   */
  end(_test, _result) {}

  /**
   * Whether to run the test once more.
   * @param {Result} _result
   */
  async repeats(_result) {
    return false;
  }

  /**
   * Returns the path of a file to run next.
   * @param {unknown} [_error] that belongs to no test
   * @returns {string | undefined}
   */
  finish(_error) {
    return undefined;
  }
}

module.exports = { FileRun, digestOfFile };
