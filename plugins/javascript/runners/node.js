// Follows node:test. Its reporters hear of a test too late, so this wraps the class of its tests.
// A test's subtests are a part of it, since none can run without it.
"use strict";

const { createHook } = require("node:async_hooks");
const { realpathSync } = require("node:fs");
const { intercept } = require("./hooks.js");

/** @typedef {import("./file_run.js").FileRun} FileRun */

const FILTERED = /^(test name does not match pattern|'only' option not set)$/;

/** @param {any} test */
function isSuite(test) {
  return test.reportedType === "suite";
}

/** @param {any} test @returns {any[]} itself and its suites, the outermost first */
function lineageOf(test) {
  return test.parent ? [...lineageOf(test.parent), test] : [];
}

/** @param {any} test */
function resultOf(test) {
  const hasFailedPart = test.subtests.some((/** @type {any} */ own) => !own.passed && !own.isTodo);
  const error =
    test.error?.cause ?? test.error ?? (hasFailedPart ? "a subtest failed" : test.message);
  if (test.skipped || test.isTodo) return { outcome: "skipped", error: test.message };
  return { outcome: test.passed && !hasFailedPart ? "passed" : "failed", error };
}

/**
 * The test becomes the parent of its own runs, which take over its hooks.
 * @param {any} test
 * @param {FileRun} run
 */
function repeatOnBench(test, run) {
  const { fn, timeout, expectedAssertions: plan, parent } = test;
  for (const kind of ["beforeEach", "afterEach"]) test.hooks[kind] = parent.hooks[kind].splice(0);
  Object.assign(test, { timeout: null, expectedAssertions: undefined });
  test.fn = async (/** @type {any} */ context) => {
    do await context.test(test.name, { timeout, plan, only: test.only }, fn);
    while (await run.repeats(resultOf(test.subtests.at(-1))));
  };
}

/** @param {any} prototype of Test @param {FileRun} run @param {WeakMap<any, any>} frames */
function follow(prototype, run, frames) {
  /** @type {Map<any, import("./file_run.js").Case>} */
  const cases = new Map();
  /** @type {unknown} */
  let failure;
  const isCase = (/** @type {any} */ own) => !isSuite(own) && lineageOf(own.parent).every(isSuite);

  intercept(prototype, "createSubtest", (create, ...values) => {
    const test = create(...values);
    if (!isCase(test)) return test;
    const lineage = lineageOf(test);
    const overlaps = lineage.some((own) => own.parent.concurrency > 1);
    const own = run.declare(
      lineage.map(({ name }) => name),
      frames.get(test),
    );
    if (!test.filtered && !FILTERED.test(test.message)) cases.set(test, { ...own, overlaps });
    return test;
  });
  intercept(
    prototype,
    "run",
    /** @this {any} */ function (original, ...values) {
      const own = cases.get(this);
      if (own && run.leavesOut(own) && cases.delete(this)) {
        Object.assign(this, {
          skipped: true,
          message: "left out by testkin",
          fn() {},
          expectedAssertions: undefined,
        });
      } else if (own && !this.skipped) {
        if (run.isBench) repeatOnBench(this, run);
        run.start(own);
      }
      return original(...values);
    },
  );
  intercept(
    prototype,
    "postRun",
    /** @this {any} */ function (original, ...values) {
      const own = cases.get(this);
      if (own && cases.delete(this) && !run.leavesOut(own)) run.end(own, resultOf(this));
      if (isSuite(this)) failure ??= this.error?.cause;
      if (isSuite(this) && this.startTime) run.leave();
      return original(...values);
    },
  );
  process.on("exit", () => run.finish(failure));
}

/**
 * @param {import("./file_run.js").Begin} begin
 * @param {(source: import("./file_run.js").Source) => boolean} isIdle
 */
function attach(begin, isIdle) {
  // Only `node --test` sets this, for the process of each file.
  if (!process.env.NODE_TEST_CONTEXT || !process.argv[1]) return;
  const source = { runner: "node", path: realpathSync(process.argv[1]) };
  if (isIdle(source)) process.exit();
  const run = begin(source);
  const frames = new WeakMap();
  const patched = new Set();
  const hook = createHook({
    init(_, type, __, test) {
      if (type !== "Test") return;
      frames.set(test, run.locate());
      const prototype = Object.getPrototypeOf(test);
      if (patched.has(prototype)) return;
      patched.add(prototype);
      if (test.constructor.name === "Test") follow(prototype, run, frames);
      if (test.constructor.name === "Suite") {
        intercept(prototype, "run", (original) => (run.enter(), original()));
      }
    },
  });
  hook.enable();
}

module.exports = { attach };
