// Runs one test as often as the server orders, within the runner's own process. A fresh run loads
// the test's file again. Any other only repeats the test, with its own hooks.
"use strict";

const { openSync, writeFileSync } = require("node:fs");
const { setImmediate } = require("node:timers");
const { resolve } = require("node:path");
const { stripVTControlCharacters } = require("node:util");
const { encode } = require("../run/log.js");
const modules = require("../run/modules.js");
const { FileRun } = require("../runners/file_run.js");
const { lineReader } = require("./lines.js");
const { run, startRun, takeNotes } = require("./switches.js");

/** @typedef {import("./hosts.js").Order} Order */

const pipes = process.env.TESTKIN_BENCH;
const readOrder = lineReader(`${pipes}/orders`);
const reports = openSync(`${pipes}/reports`, "w");
const { parse } = JSON;
const { rss } = process.memoryUsage;
const exit = process.exit.bind(process);

/** @type {Order} */
let order;
let hasStrayError = false;

function takeOrder() {
  return (order = parse(readOrder() ?? exit()));
}

/** @param {any} error */
function isCheck(error) {
  const message = stripVTControlCharacters(`${error?.message}`);
  return (
    /Assertion/.test(error?.name) ||
    Boolean(error?.matcherResult) ||
    /^(assert|expect|Snapshot)/.test(message)
  );
}

/** @param {string} end @param {any} error @param {boolean} canRepeat */
function report(end, error, canRepeat) {
  const isBound = run.steps > run.mostSteps || /^Maximum call stack/.test(error?.message);
  const cause = `${error?.message ?? error ?? ""}`.split("\n", 1)[0];
  const isLate = /^(thrown: "Exceeded timeout|(Test|Hook) timed out|test timed out)/.test(cause);
  const notes = order.wantsNotes ? takeNotes() : {};
  const own = {
    end: isBound ? "bound" : isLate ? "time" : end,
    cause,
    steps: run.steps,
    canRepeat,
    bytes: rss(),
    ...notes,
  };
  startRun("", Infinity);
  writeFileSync(reports, `${encode(own)}\n`);
  takeOrder();
}

/** To start the runner again would take a hundred times as long as the test. */
function refuseToExit() {
  hasStrayError = true;
  throw new Error("it called process.exit()");
}

function obey() {
  hasStrayError = false;
  startRun(order.mutant ?? "", order.mostSteps ?? Infinity);
}

class Bench extends FileRun {
  isBench = true;
  keepsSnapshots = true;
  /** Whether the present order is for this load of the file. */
  isInCharge = true;

  /** @param {import("../runners/file_run.js").Source} source */
  constructor(source) {
    super(source);
    // An order without a test ends a bench, but Vitest may use its worker again.
    if (!order?.test) takeOrder();
    this.test = order.test;
    modules.expect(source);
    Object.assign(source.process ?? process, { exit: refuseToExit });
    run.countsImports = false;
    obey();
  }

  /** @param {import("../runners/file_run.js").Case} test */
  leavesOut({ name }) {
    return name !== this.test;
  }

  enter() {
    run.importDepth = 0;
  }

  start() {
    run.importDepth = 0;
    run.countsImports = order.address.imports;
  }

  /** @param {import("../runners/file_run.js").Result} result */
  async repeats({ outcome, error }) {
    // A promise that nobody handles is only noticed when the event loop turns.
    await new Promise((done) => setImmediate(done));
    const end =
      outcome === "error"
        ? "set-up"
        : outcome === "failed"
          ? isCheck(error)
            ? "check"
            : "crash"
          : hasStrayError
            ? "crash"
            : outcome;
    report(end, error, outcome !== "error");
    this.isInCharge = !order.isFresh;
    if (this.isInCharge) obey();
    return this.isInCharge;
  }

  /** @param {unknown} [error] */
  finish(error) {
    if (this.isInCharge)
      report(error ? "set-up" : "skipped", error ?? "its runner no longer runs it", false);
    this.isInCharge = false;
    return order.address && resolve(FileRun.folder, order.address.file);
  }
}

function watchStrayErrors() {
  process.on("unhandledRejection", () => (hasStrayError = true));
  process.on("uncaughtException", () => (hasStrayError = true));
}

/**
 * Jest loads one file after another for as long as there are orders.
 * @param {Function} runTests
 * @param {any[]} files
 * @param {unknown} watcher
 */
async function serveJest(runTests, files, watcher) {
  for (takeOrder(); ; ) {
    const own = order;
    const path = resolve(FileRun.folder, own.address.file);
    const file = files.find(
      (test) => test.path === path && test.context.config.displayName?.name === own.address.project,
    );
    if (file) await runTests([file], watcher, { serial: true });
    if (order === own) report("skipped", "its runner no longer runs its file", false);
  }
}

module.exports = { Bench, serveJest, watchStrayErrors };
