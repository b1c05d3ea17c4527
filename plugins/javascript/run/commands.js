// Tells the runner's commands apart that one command of the user's may start, as in a workspace.
"use strict";

const { relative } = require("node:path");
const { digest } = require("../files.js");
const { FileRun } = require("../runners/file_run.js");

const VARIABLE = "TESTKIN_COMMAND";

/** A hash, since its words may hold secrets. */
function keyOfOwnCommand() {
  const words = process.argv.slice(2).map((word) => word.replaceAll(FileRun.folder, "."));
  return digest(relative(FileRun.folder, process.cwd()), ...words);
}

/** For a runner's main process, whose workers then know it too. */
function nameCommand() {
  return (process.env[VARIABLE] = keyOfOwnCommand());
}

/**
 * What a server of mutants needs to find a file's tests again.
 * @param {FileRun} run
 */
function addressOf({ source }) {
  const { runner, project, environment } = source;
  const file = relative(FileRun.folder, source.path);
  return {
    runner,
    file,
    project,
    environment,
    command: runner === "node" ? file : process.env[VARIABLE],
  };
}

module.exports = { addressOf, nameCommand };
