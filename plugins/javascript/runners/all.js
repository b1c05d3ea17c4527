// Attaches to whichever runner this process turns out to be.
"use strict";

const { FileRun } = require("./file_run.js");
const jest = require("./jest.js");
const node = require("./node.js");
const vitest = require("./vitest.js");

const NO_THRESHOLDS = ["lines", "branches", "functions", "statements"].map(
  (own) => `--coverage.thresholds.${own}=0`,
);

/** @param {import("./file_run.js").Source} source */
function isIdle(source) {
  return new FileRun(source).leavesOutAll();
}

/** @param {import("./file_run.js").Begin} begin */
function attach(begin) {
  jest.attach(begin, isIdle);
  vitest.attach(begin);
  node.attach(begin, isIdle);
}

/**
 * For the script that `--for` writes. What a test starts is left alone.
 * @param {import("./file_run.js").Choice} choice
 */
function choose(choice) {
  if (process.env.TESTKIN_LEADER) return;
  FileRun.choice = choice;
  // A part of the suite cannot reach the coverage that is asked of all of it.
  jest.setOptions({ coverageThreshold: '{"global":{}}' }, () => {});
  if (vitest.mainProgram()) vitest.setOptions(/^--coverage\.thresholds/, NO_THRESHOLDS);
  attach((source) => {
    if (source.runner === "node") process.env.TESTKIN_LEADER = "1";
    return new FileRun(source);
  });
}

module.exports = { attach, choose };
