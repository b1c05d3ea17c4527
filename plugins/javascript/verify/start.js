// What the plugin does in a verification. The user's command is run once, only to learn how it
// starts its runners. Each of those is then started again, as the host of a bench.
"use strict";

const { relative } = require("node:path");
const { digest, publish } = require("../files.js");
const { nameCommand } = require("../run/commands.js");
const loader = require("../run/loader.js");
const { FileRun } = require("../runners/file_run.js");
const { intercept } = require("../runners/hooks.js");
const jest = require("../runners/jest.js");
const settings = require("../settings.js");

const JEST_OPTIONS = {
  ...{ coverage: false, collectCoverage: false, bail: 0, watch: false, watchAll: false },
  ...{
    watchman: false,
    silent: true,
    detectOpenHandles: false,
    cacheDirectory: `${settings.cache}/jest`,
  },
};

/** The process as it was started, before the runner has set any variable. */
const ownLaunch = {
  program: process.execPath,
  words: [...process.execArgv, ...process.argv.slice(1)],
  folder: process.cwd(),
  environment: { ...process.env },
};

/** @param {string} key @param {object} [more] @returns {never} */
function noteCommand(key, more) {
  publish(settings.cache, `command-${digest(key)}`, JSON.stringify({ ...ownLaunch, ...more }));
  process.exit(0);
}

/** @param {string | false | undefined} vitest its program, in its main process */
function noteCommands(vitest) {
  if (vitest)
    noteCommand(nameCommand(), { vitest, words: process.execArgv, options: process.argv.slice(2) });
  jest.setOptions(JEST_OPTIONS, () => noteCommand(nameCommand()));
  require("../runners/node.js").attach(
    ({ path }) => noteCommand(relative(FileRun.folder, path)),
    () => false,
  );
}

function hostBench() {
  const { Switches } = require("./switches.js");
  loader.install((tables) => new Switches(tables));
  jest.setOptions(JEST_OPTIONS, () => {});
  require("../runners/all.js").attach((source) => {
    const { Bench, watchStrayErrors } = require("./bench.js");
    const bench = new Bench(source);
    if (source.runner !== "jest") loader.installImportHooks();
    if (source.runner === "vitest" && !process.env[settings.LEADER_VARIABLE]) watchStrayErrors();
    process.env[settings.LEADER_VARIABLE] = "1";
    process.env.TMPDIR = `${settings.folder}/tmp`;
    return bench;
  });
  jest.aroundFiles(
    (...values) => require("./bench.js").serveJest(values[0], values[1], values[2]),
    (runner) => {
      // Its reporters would keep the result of every run.
      intercept(runner, "on", () => () => {});
    },
  );
}

/** @param {string | false | undefined} vitest */
function start(vitest) {
  if (process.env.TESTKIN_BENCH) hostBench();
  else if (process.env.TESTKIN_IS_NOTING) noteCommands(vitest);
}

module.exports = { start };
