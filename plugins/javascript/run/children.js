// Notices the processes and threads that tests start. Their work is not seen.
"use strict";

const childProcess = require("node:child_process");
const { syncBuiltinESMExports } = require("node:module");
const { resolve } = require("node:path");
const threads = require("node:worker_threads");
const { intercept } = require("../runners/hooks.js");
const { LEADER_VARIABLE } = require("../settings.js");

/** A compiler may start one when a test imports a file. */
const COMPILER = /[/@]esbuild\//;

/** @param {string[]} values of spawnSync() or the like */
function optionsAmong(values) {
  /** @type {any} */
  const options = values.find((own) => own && typeof own === "object" && !Array.isArray(own));
  return options;
}

/** @param {(what: string) => void} notice */
function watchChildren(notice) {
  process.env[LEADER_VARIABLE] = "1";
  intercept(childProcess.ChildProcess.prototype, "spawn", (spawn, options) => {
    if (!COMPILER.test(options.file)) notice("process");
    return spawn({ ...options, envPairs: [...(options.envPairs ?? []), `${LEADER_VARIABLE}=1`] });
  });
  for (const name of ["spawnSync", "execSync", "execFileSync"]) {
    intercept(childProcess, name, (run, ...values) => {
      if (!COMPILER.test(values[0])) notice("process");
      const options = optionsAmong(values);
      const marked = options?.env && {
        ...options,
        env: { ...options.env, [LEADER_VARIABLE]: "1" },
      };
      return run(...values.map((own) => (marked && own === options ? marked : own)));
    });
  }
  Reflect.set(
    threads,
    "Worker",
    new Proxy(threads.Worker, {
      construct(Worker, values, target) {
        if (!COMPILER.test(`${values[0]}`)) notice("thread");
        return Reflect.construct(Worker, values, target);
      },
    }),
  );
  syncBuiltinESMExports();
}

/** Yarn puts a `node` of its own before ours, which a script that sets NODE_OPTIONS needs. */
function keepPathFirst() {
  const start = `PATH=${resolve(__dirname, "../bin")}:`;
  const mend = (/** @type {string} */ pair) =>
    pair.startsWith("PATH=") && !pair.startsWith(start) ? start + pair.slice("PATH=".length) : pair;
  intercept(childProcess.ChildProcess.prototype, "spawn", (spawn, options) =>
    spawn(
      process.env[LEADER_VARIABLE]
        ? options
        : { ...options, envPairs: options.envPairs?.map(mend) },
    ),
  );
}

module.exports = { keepPathFirst, watchChildren };
