// Follows Jest through the events of jest-circus, whatever the project's environment.
"use strict";

const { intercept, onRequire } = require("./hooks.js");

/** @typedef {import("./file_run.js").FileRun} FileRun */

const RETRY_TIMES = Symbol.for("RETRY_TIMES");
const MATCHERS = Symbol.for("$$jest-matchers-object");
const FOR_EVER = 1e9;

/** @param {any} block @returns {any[]} */
function testsIn(block) {
  return block.children.flatMap((/** @type {any} */ own) => (own.children ? testsIn(own) : [own]));
}

/** @param {any} own @returns {string[]} */
function titlesOf(own) {
  return own.parent ? [...titlesOf(own.parent), own.name] : [];
}

/** @param {any} test */
function resultOf({ errors, duration, invocations }) {
  const error = [errors[0]].flat().find(Boolean);
  const outcome = errors.length > 0 ? "failed" : "passed";
  return { outcome, error, seconds: duration / 1000, isFlaky: invocations > 1 && !errors.length };
}

/**
 * @param {FileRun} run
 * @param {any} global
 * @returns {Record<string, (event: any, state: any) => unknown>}
 */
function handlersFor(run, global) {
  const frames = new Map();
  /** @type {Map<unknown, import("./file_run.js").Case>} */
  const cases = new Map();
  const doomed = new Set();
  /** @param {{test: unknown}} event @param {any} state */
  const skip = ({ test }, state) => {
    const own = cases.get(test);
    if (own && !state.testNamePattern) run.end(own, { outcome: "skipped" });
  };
  return {
    add_test: (_, state) => frames.set(state.currentDescribeBlock.children.at(-1), run.locate()),
    run_describe_start: () => run.enter(),
    run_describe_finish: () => run.leave(),
    test_skip: skip,
    test_todo: skip,

    run_start(_, state) {
      const tests = testsIn(state.rootDescribeBlock);
      // Jest 29 starts these before all others.
      const overlaps = tests.some((test) => test.concurrent && test.mode !== "skip");
      for (const test of tests) {
        cases.set(test, { ...run.declare(titlesOf(test), frames.get(test)), overlaps });
      }
      for (const [test, own] of cases) {
        if (run.leavesOut(own) && cases.delete(test)) Object.assign(Object(test), { mode: "skip" });
      }
      const snapshots = global[MATCHERS].state.snapshotState;
      if (run.keepsSnapshots) snapshots.save = () => ({ deleted: false, saved: false });
      if (run.isBench) global[RETRY_TIMES] = FOR_EVER;
    },

    test_started({ test }) {
      const own = cases.get(test);
      if (test.errors.length > 0) doomed.add(test);
      if (own) run.start(own);
    },

    async test_done({ test }) {
      const own = cases.get(test);
      const result = { ...resultOf(test), ...(doomed.has(test) && { outcome: "error" }) };
      if (run.isBench) {
        test.errors = (await run.repeats(result)) ? ["once more"] : [];
        return;
      }
      const isRetried = result.outcome === "failed" && test.invocations <= global[RETRY_TIMES];
      if (own) run.end(own, isRetried ? undefined : result);
    },
  };
}

/** @param {any} config @param {string} path */
function sourceOf(config, path) {
  return { runner: "jest", path, project: config.displayName?.name };
}

/** @param {import("./file_run.js").Begin} begin @param {Function} adapter */
function wrapAdapter(begin, adapter) {
  /** @param {...any} values */
  return async (...values) => {
    const [, config, environment, , path] = values;
    const run = begin({ ...sourceOf(config, path), process: environment.global.process });
    const handlers = handlersFor(run, environment.global);
    intercept(environment, "handleTestEvent", (original, event, state) => {
      const own = original(event, state);
      const handle = () => handlers[event.name]?.(event, state);
      return own?.then && event.name !== "add_test" ? own.then(handle) : handle();
    });
    try {
      // The last argument takes a message for each test.
      const result = await adapter(...(run.isBench ? values.slice(0, -1) : values));
      const isEmpty = result.testResults.length === 0;
      run.finish(result.testExecError ?? (isEmpty ? "it has no tests" : undefined));
      return result;
    } catch (error) {
      run.finish(error);
      throw error;
    }
  };
}

/**
 * @param {(original: Function, tests: any[], ...rest: any[]) => Promise<void>} around gets all the
 *   files to run
 * @param {(prototype: object) => void} [adapt]
 */
function aroundFiles(around, adapt) {
  onRequire(/(^|\/)jest-runner(\/build\/index\.js)?$/, (exports) => {
    intercept(exports.default.prototype, "runTests", around);
    adapt?.(exports.default.prototype);
    return exports;
  });
}

/**
 * @param {object} options that take the place of the user's
 * @param {() => void} onStart for the main process
 */
function setOptions(options, onStart) {
  onRequire(/^jest-config$/, (exports) => {
    /** @param {object} argv @param {...unknown} rest */
    const value = (argv, ...rest) => {
      onStart();
      return exports.readConfigs(Object.assign(argv, options), ...rest);
    };
    return Object.create(exports, { readConfigs: { value } });
  });
}

/**
 * @param {import("./file_run.js").Begin} begin
 * @param {(source: import("./file_run.js").Source) => boolean} isIdle
 */
function attach(begin, isIdle) {
  onRequire(/jest-circus\/(build\/)?runner(\.js)?$/, (own) =>
    wrapAdapter(begin, own.default ?? own),
  );
  aroundFiles((runTests, tests, ...rest) => {
    const needed = tests.filter((test) => !isIdle(sourceOf(test.context.config, test.path)));
    return runTests(needed, ...rest);
  });
}

module.exports = { aroundFiles, attach, setOptions, sourceOf };
