// Records the tests of a file, and decides whose work is whose:
//
// - What runs while one of the project's modules is imported may matter to any test.
// - What runs while tests are declared, or in a hook for a whole group, is a part of each of them.
// - A function that keeps results may hand one test's work to a later one, which so borrows it.
"use strict";

const { performance } = require("node:perf_hooks");
const { setInterval } = require("node:timers");
const { stripVTControlCharacters } = require("node:util");
const { FileRun, digestOfFile } = require("../runners/file_run.js");
const { placeOf } = require("../scope.js");
const settings = require("../settings.js");
const { watchChildren } = require("./children.js");
const { addressOf } = require("./commands.js");
const log = require("./log.js");
const modules = require("./modules.js");
const { Probes, takeWork } = require("./probes.js");

/** @typedef {import("../runners/file_run.js").Case} Case */
/** @typedef {import("../runners/file_run.js").Result} Result */

const [TEST, OUTSIDE] = [0, 1];
const ONE_FILLING = "1 0 1";
const LONGEST_MESSAGE = 2000;
const DEEPEST_STACK = 20;
const MILLISECONDS_BETWEEN_WRITES = 20;

const now = performance.now.bind(performance);
const { resourceUsage } = process;
let latestOwner = OUTSIDE;
let importDepth = 0;
let isWatchingChildren = false;
/**
 * For each function that keeps results: its owner, and the blocks that the log has of that.
 * @type {Map<number, {owner: number, blocks: Set<string>}>}
 */
const keepers = new Map();
/** @type {Map<string, {code: string, indent: number}>} */
const testCode = new Map();
/** @type {Recorder | undefined} */
let current;

/** @param {any} error */
function messageOf(error) {
  const text = typeof error === "object" && error ? (error.message ?? error.stack) : error;
  return stripVTControlCharacters(typeof text === "string" ? text : "").slice(0, LONGEST_MESSAGE);
}

function framesOfCaller() {
  const { prepareStackTrace, stackTraceLimit } = Error;
  Object.assign(Error, {
    stackTraceLimit: DEEPEST_STACK,
    prepareStackTrace: (/** @type {Error} */ _, /** @type {unknown} */ sites) => sites,
  });
  /** @type {any} */
  const sites = new Error().stack;
  Object.assign(Error, { prepareStackTrace, stackTraceLimit });
  return sites.map((/** @type {NodeJS.CallSite} */ site) => {
    return { file: site.getFileName(), line: site.getLineNumber(), column: site.getColumnNumber() };
  });
}

class Recorder extends FileRun {
  keepsSnapshots = settings.isRecording;
  /**
   * For each open group, the owners of its set-up, and a doubt of it.
   * @type {{owners: number[], doubt?: string}[]}
   */
  groups = [{ owners: [] }];
  /** The test that runs alone. @type {Case | undefined} */
  test;
  /** Of the file, if its text shows all its tests; else empty. @type {string | undefined} */
  digest;
  /** @type {import("./probes.js").Work[]} */
  works = [];
  hasImported = false;
  startTime = 0;
  /** @type {Case[]} */
  cases = [];
  /** Which call declared each test, and its number among that call's. @type {Map<string, any>} */
  origins = new Map();
  /** How many tests each call has declared. @type {Map<any, number>} */
  caseCounts = new Map();
  /** @type {import("./definitions.js").TestFile | undefined} */
  file;

  /** @param {import("../runners/file_run.js").Source} source */
  constructor(source) {
    super(source);
    this.path = placeOf(source.path).path;
    log.writeRows(OUTSIDE, takeWork().rows);
    if (source.runner === "jest") {
      log.restart();
      keepers.clear();
      testCode.clear();
    }
    if (log.isNews("command")) log.tell({ command: {} });
    if (!isWatchingChildren)
      watchChildren((what) => current?.doubt(`it started a ${what}, whose work is not seen`));
    isWatchingChildren = true;
    importDepth = 0;
    modules.expect(source);
    current = this;
  }

  locate() {
    return settings.isRecording ? framesOfCaller() : undefined;
  }

  /** @param {unknown[]} titles @param {import("../runners/file_run.js").Frame[]} [frames] */
  declare(titles, frames) {
    const test = super.declare(titles, frames);
    this.cases.push(test);
    return test;
  }

  /** @param {string} reason */
  doubt(reason) {
    if (this.test) log.tell({ doubt: reason });
    else this.groups[this.groups.length - 1].doubt ??= reason;
  }

  /** Gives what has run since the last call to its owner. */
  settle() {
    const work = takeWork();
    if (work.rows.length === 0) return;
    if (importDepth > 0) log.writeRows(OUTSIDE, work.rows);
    if (this.test) {
      log.writeRows(TEST, work.rows);
      this.works.push(work);
      this.hasImported ||= importDepth > 0;
    } else if (importDepth === 0) {
      log.writeRows(++latestOwner, [ONE_FILLING, ...work.rows]);
      this.groups[this.groups.length - 1].owners.push(latestOwner);
    }
  }

  enter() {
    this.settle();
    importDepth = 0;
    this.groups.push({ owners: [] });
  }

  leave() {
    log.writeRows(OUTSIDE, takeWork().rows);
    if (this.groups.length > 1) this.groups.pop();
  }

  /** @param {Case} test */
  start(test) {
    if (test.overlaps) return;
    this.settle();
    importDepth = 0;
    log.tell({ start: test.name });
    this.test = test;
    this.startTime = now();
  }

  /** Returns the owners that the test borrows from, after it has added its own work to them. */
  lendWork() {
    const ids = new Set(this.works.flatMap((work) => [...work.keepers]));
    const blocks = this.works.flatMap((work) => work.blocks);
    return Array.from(ids, (id) => {
      const keeper = keepers.get(id) ?? { owner: ++latestOwner, blocks: new Set() };
      keepers.set(id, keeper);
      const added = blocks.filter((key) => !keeper.blocks.has(key) && keeper.blocks.add(key));
      log.writeRows(
        keeper.owner,
        added.map((key) => `${key} 0 1`),
      );
      return keeper.owner;
    });
  }

  /** The text of the file, once it has declared its tests. */
  get testFile() {
    const { TestFile } = require("./definitions.js");
    return (this.file ??= new TestFile(this.path, testCode.get(this.path)?.code ?? ""));
  }

  /**
   * The call in this file that declared a test.
   * @param {Case} test
   */
  callOf(test) {
    const frame = test.frames?.find(
      (own) => placeOf(modules.pathOf(own.file ?? "")).path === this.path,
    );
    const indent = frame?.line === 1 ? (testCode.get(this.path)?.indent ?? 0) : 0;
    return frame && this.testFile.callAt({ line: frame.line, column: frame.column - indent });
  }

  /** @param {Case} test */
  define(test) {
    for (const own of this.cases.slice(this.origins.size)) {
      const call = this.callOf(own);
      this.caseCounts.set(call, (this.caseCounts.get(call) ?? 0) + 1);
      this.origins.set(own.name, { call, number: this.caseCounts.get(call) });
    }
    const { call, number } = this.origins.get(test.name) ?? {};
    const support = [...testCode.keys()].filter((path) => path !== this.path).sort();
    const place = call && { case: number, cases: this.caseCounts.get(call) };
    return { ...this.testFile.describe(test, call, support), ...place };
  }

  /** @param {Case} test */
  describe(test) {
    if (!settings.isRecording) return {};
    const fields = this.define(test);
    const file = this.testFile;
    this.digest ??=
      file.hasOnlyPlainTests() &&
      [...this.caseCounts.keys()].every((own) => file.plainTests.has(own))
        ? digestOfFile(this.path)
        : "";
    const address = {
      ...addressOf(this),
      name: this.name,
      digest: this.digest,
      imports: this.hasImported,
    };
    return { ...fields, address, kilobytes: resourceUsage().maxRSS };
  }

  /** @param {Case} test @param {Result} [result] */
  end(test, result) {
    const hasStarted = this.test === test;
    const seconds = hasStarted ? (now() - this.startTime) / 1000 : result?.seconds || 0;
    const hasRun = hasStarted || (test.overlaps && result?.outcome !== "skipped");
    if (!hasStarted) log.tell({ start: test.name });
    if (hasRun) {
      this.test = test;
      this.settle();
      importDepth = 0;
    }
    modules.listener.catchUp();
    const doubts = [
      test.overlaps && "it ran at the same time as other tests",
      ...this.groups.map((own) => own.doubt),
    ];
    const doubt = hasRun && doubts.find(Boolean);
    if (doubt) log.tell({ doubt });
    const uses = hasRun
      ? [...this.groups.flatMap((group) => group.owners), ...this.lendWork()]
      : [];
    if (result) {
      const { outcome, error, isFlaky } = result;
      const tags = isFlaky ? ["flaky"] : [];
      log.tell({
        end: test.name,
        outcome,
        message: messageOf(error),
        seconds,
        tags,
        uses,
        ...this.describe(test),
      });
    } else log.tell({ withdrawal: test.name });
    Object.assign(this, { test: undefined, works: [], hasImported: false });
  }

  /** @param {unknown} [error] */
  finish(error) {
    this.leave();
    modules.listener.catchUp();
    if (error) log.tell({ failure: `${this.name}: ${messageOf(error) || "it has failed"}` });
    if (settings.isRecording) for (const path of testCode.keys()) log.tell({ test_code: path });
    current = undefined;
    return undefined;
  }
}

/** @param {import("./modules.js").News} news */
function hear({ unseen, doubt, testCode: path, code = "", indent = 0 }) {
  if (unseen) log.tell({ unseen_file: unseen, is_lasting: true });
  if (doubt) current?.doubt(doubt);
  if (path) testCode.set(path, { code, indent });
}

function settleImport() {
  if (current) current.settle();
  else log.writeRows(OUTSIDE, takeWork().rows);
}

/** Any process of the command may run the project's code, as a global set-up does. */
function startRecording() {
  /** @type {unknown} */
  let timer;
  modules.listener.hear = hear;
  Probes.imports.enter = () => {
    // A server that is killed comes to no exit.
    if (!current)
      timer ??= setInterval(() => current || settleImport(), MILLISECONDS_BETWEEN_WRITES).unref();
    if (importDepth === 0) settleImport();
    importDepth++;
  };
  Probes.imports.leave = () => {
    if (importDepth === 1) settleImport();
    importDepth = Math.max(importDepth - 1, 0);
  };
  process.on("exit", () => log.writeRows(OUTSIDE, takeWork().rows));
}

module.exports = { Recorder, startRecording };
