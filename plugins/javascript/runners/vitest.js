// Follows Vitest through the hooks of its runner, which may be the project's own.
"use strict";

const { realpathSync } = require("node:fs");
const { syncBuiltinESMExports } = require("node:module");
const vm = require("node:vm");
const { intercept } = require("./hooks.js");

/** @typedef {import("./file_run.js").FileRun} FileRun */
/** @typedef {import("./file_run.js").Begin} Begin */

/** Vitest defines one of these on each runner that it makes. */
const RUNNER_FIELDS = ["__vitest_executor", "moduleRunner"];
const TAKES_VALUE = /^--(bail|coverage\.(?!enabled|all|clean|.*100)[\w.]+)$/;

/** A worker runs any file that is added to its list. Vitest 3 goes through a copy of that. */
const copies = new WeakMap();

/** @param {unknown[] | undefined} files */
function watchCopying(files) {
  if (!files || !process.env.TESTKIN_BENCH) return;
  intercept(files, "map", (map, change) => {
    const copy = map(change);
    if (copy[0]?.filepath) copies.set(files, copy);
    return copy;
  });
}

/** @param {any} task @returns {any[]} */
function tasksIn(task) {
  return [task, ...(task.tasks ?? []).flatMap(tasksIn)];
}

/** @param {any} task @returns {string[]} */
function titlesOf(task) {
  return task && task !== task.file ? [...titlesOf(task.suite), task.name] : [];
}

/** @param {any} test */
function resultOf({ result }) {
  const outcome =
    { pass: "passed", fail: "failed" }[/** @type {"pass"} */ (result?.state)] ?? "skipped";
  const isFlaky = outcome === "passed" && result.retryCount > 0;
  const error = outcome === "failed" ? result.errors?.[0] : result?.note;
  return { outcome, error, isFlaky, seconds: result?.duration / 1000 };
}

/**
 * Returns whether any test of it is left.
 * @param {any} task
 * @param {(test: any) => boolean} leavesOut
 * @returns {boolean}
 */
function prune(task, leavesOut) {
  const kept = task.tasks?.filter((/** @type {any} */ own) => prune(own, leavesOut));
  const isKept = kept ? kept.length > 0 || task.tasks.length === 0 : !leavesOut(task);
  if (!isKept && task.result?.state !== "fail") task.mode = "skip";
  return isKept;
}

/**
 * Each try first reports the one before.
 * @param {any} runner
 * @param {() => FileRun} current
 */
function repeatOnBench(runner, current) {
  intercept(runner, "onBeforeTryTask", async (original, test, options) => {
    if (current().isBench && options.repeats > 0) {
      // Since Vitest 5, which lists the attempts, test.fails is applied to each.
      const hasFailed =
        Boolean(test.result.errors?.length) !== Boolean(test.fails && !test.result.attempts);
      const result = { outcome: hasFailed ? "failed" : "passed", error: test.result.errors?.[0] };
      Object.assign(test.result, { state: "run", errors: undefined });
      if (!(await current().repeats(result))) test.context.skip();
    }
    return original(test, options);
  });
}

/** @param {any} runner @param {Begin} begin @param {any} global */
function follow(runner, begin, global) {
  const state = global.__vitest_worker__;
  const frames = new WeakMap();
  /** Those that have not ended. @type {Map<any, import("./file_run.js").Case>} */
  const cases = new Map();
  /** @type {FileRun} */
  let run;
  let isIdle = false;
  /** @type {boolean | undefined} */
  let mayBeEmpty;
  /** @type {any} */
  let latest;

  /** @param {string} hook @param {(...values: any[]) => void} listen */
  const before = (hook, listen) =>
    intercept(runner, hook, (original, ...values) => (listen(...values), original(...values)));
  /**
   * A test that skips itself comes to no hook at its end.
   * @param {any} test
   */
  const end = (test) => {
    const own = cases.get(test);
    const isFiltered =
      runner.config.testNamePattern && test?.mode === "skip" && !test.result?.pending;
    if (own && cases.delete(test) && !isFiltered) run.end(own, resultOf(test));
    if (test === latest) latest = undefined;
  };

  before("onBeforeCollect", ([path]) => {
    const { name: environment } = state.environment ?? {};
    // Vitest 5 keeps source maps beside the code.
    const mapOf = (/** @type {string} */ id) =>
      state.evaluatedModules?.getModuleById(id)?.meta?.sourceMap;
    run = begin({ runner: "vitest", path, project: runner.config.name, environment, mapOf });
    isIdle = run.leavesOutAll();
    mayBeEmpty ??= Boolean(runner.config.passWithNoTests);
    runner.config.passWithNoTests = isIdle || mayBeEmpty;
    if (run.isBench) Object.assign(runner, { onTaskUpdate: undefined }).config.isolate = true;
  });
  intercept(runner, "importFile", (original, ...values) => isIdle || original(...values));
  intercept(runner, "extendTaskContext", (original, context) => {
    frames.set(context.task, run.locate());
    return original(context) ?? context;
  });
  before("onCollected", ([file]) => {
    if (isIdle) file.mode = "skip";
    for (const test of tasksIn(file).filter((task) => !task.tasks)) {
      let overlaps = false;
      for (let task = test; task; task = task.suite) overlaps ||= Boolean(task.concurrent);
      cases.set(test, { ...run.declare(titlesOf(test), frames.get(test)), overlaps });
      if (run.isBench) Object.assign(test, { repeats: Infinity, retry: 0 });
    }
    prune(
      file,
      (test) => run.leavesOut(/** @type {any} */ (cases.get(test))) && cases.delete(test),
    );
  });
  intercept(runner, "onBeforeRunSuite", async (original, suite) => {
    end(latest);
    await original(suite);
    if (suite.mode === "run" || suite.mode === "queued") run.enter();
    if (run.keepsSnapshots && suite === suite.file && suite.mode !== "skip") {
      const snapshots = runner.snapshotClient?.getSnapshotState(suite.filepath) ?? {};
      snapshots.save = async () => ({ deleted: false, saved: false });
    }
  });
  before("onAfterRunSuite", () => {
    end(latest);
    run.leave();
  });
  before("onBeforeRunTask", (test) => {
    end(latest);
    const own = cases.get(test);
    if (!own || (test.mode !== "run" && test.mode !== "queued")) return;
    if (!own.overlaps) latest = test;
    run.start(own);
  });
  before("onAfterRunTask", end);
  before("onAfterRunFiles", ([file]) => {
    if (!run.isBench) [...cases.keys()].forEach(end);
    cases.clear();
    const failed = tasksIn(file).find((task) => task.tasks && task.result?.errors?.length);
    const filepath = run.finish(failed?.result.errors[0]);
    const files = copies.get(state.ctx.files) ?? state.ctx.files;
    if (filepath) files.push({ ...files[0], filepath });
  });
  repeatOnBench(runner, () => run);
}

/** @param {any} global @param {(runner: unknown, global: unknown) => void} found */
function awaitRunner(global, found) {
  const runners = new WeakSet();
  global.Object.defineProperty = new Proxy(global.Object.defineProperty, {
    apply(define, _, values) {
      const [owner, name] = values;
      if (name === "__vitest_worker__") watchCopying(values[2].value?.ctx?.files);
      const isRunner = RUNNER_FIELDS.includes(name) && owner.importFile && !runners.has(owner);
      if (isRunner) found(runners.add(owner) && owner, global);
      return define(...values);
    },
  });
}

/**
 * Changes the command of the main process.
 * @param {RegExp} dropped options
 * @param {string[]} added
 */
function setOptions(dropped, added) {
  const end = process.argv.includes("--") ? process.argv.indexOf("--") : process.argv.length;
  const words = process.argv
    .slice(2, end)
    .map((word) => (word === "--coverage" ? "--coverage.enabled=true" : word));
  const kept = words.filter((word, index) => {
    const before = words[index - 1] ?? "";
    const isValue = word[0] !== "-" && TAKES_VALUE.test(before) && dropped.test(before);
    return !dropped.test(word) && !isValue;
  });
  process.argv.splice(2, words.length, ...kept, ...added);
}

/** The path of the program, if this is Vitest's main process. */
function mainProgram() {
  const path = /vitest(\.mjs)?$/.test(process.argv[1] ?? "") ? realpathSync(process.argv[1]) : "";
  return path.endsWith("/vitest.mjs") ? path : undefined;
}

/** @param {Begin} begin */
function attach(begin) {
  if (!process.env.VITEST) return;
  /** @param {unknown} runner @param {unknown} global */
  const found = (runner, global) => follow(runner, begin, global);
  awaitRunner(globalThis, found);
  // With a vm pool, the runner lives in a context.
  intercept(vm, "createContext", (create, ...values) => {
    const context = create(...values);
    awaitRunner(vm.runInContext("globalThis", context), found);
    return context;
  });
  syncBuiltinESMExports();
}

module.exports = { attach, mainProgram, setOptions };
