// Attaches to whichever runner this process turns out to be.
"use strict";

const { FileRun } = require("./file_run.js");
const jest = require("./jest.js");
const node = require("./node.js");
const vitest = require("./vitest.js");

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

/** For the script that `--for` writes. What a test starts is left alone. @param {import("./file_run.js").Choice} choice */
function choose(choice) {
  if (process.env.TESTKIN_LEADER) return;
  FileRun.choice = choice;
  attach((source) => {
    if (source.runner === "node") process.env.TESTKIN_LEADER = "1";
    return new FileRun(source);
  });
}

module.exports = { attach, choose };
