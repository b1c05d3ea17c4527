// Every Node.js process of the command loads this first, by way of NODE_OPTIONS.
"use strict";

const { isMainThread } = require("node:worker_threads");

/** The options that would end a run early, never end it, or change the code or the snapshots. */
const VITEST_OPTIONS = /^(--(no-)?(coverage|bail|watch|update|run)\b|-[wu]$)/;

function start() {
  const settings = require("./settings.js");
  const { nameCommand } = require("./run/commands.js");
  const loader = require("./run/loader.js");
  const { FileRun } = require("./runners/file_run.js");
  const jest = require("./runners/jest.js");
  const vitest = require("./runners/vitest.js");

  require("./run/children.js").keepPathFirst();
  const isVitest = isMainThread && vitest.mainProgram();
  if (settings.isMutating) return require("./verify/start.js").start(isVitest);
  const { Recorder, startRecording } = require("./run/recorder.js");
  const { Probes } = require("./run/probes.js");

  if (isVitest) {
    nameCommand();
    vitest.setOptions(VITEST_OPTIONS, ["--run", "--bail=0", "--coverage.enabled=false"]);
  }
  const seeImports = () => settings.isRecording && loader.installImportHooks();
  jest.setOptions(
    { coverage: false, collectCoverage: false, bail: 0, watch: false, watchAll: false },
    () => {
      nameCommand();
      seeImports();
    },
  );
  if (process.env.TESTKIN_CHOICE) FileRun.choice = require(process.env.TESTKIN_CHOICE);
  if (settings.isRecording) {
    startRecording();
    loader.install((tables) => new Probes(tables));
  }
  require("./runners/all.js").attach((source) => {
    const recorder = new Recorder(source);
    if (source.runner !== "jest") seeImports();
    return recorder;
  });
  if (require("./run/modules.js").isWanted(process.argv[1])) seeImports();
}

// Of the threads, only Vitest's run tests.
const isOwn = isMainThread || process.env.VITEST;
if (process.env.TESTKIN_PLUGIN && !process.env.TESTKIN_LEADER && isOwn) start();
