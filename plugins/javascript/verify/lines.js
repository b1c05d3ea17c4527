// Lines of JSON on a pipe. Reading blocks, so that no code of the project's runs in between.
"use strict";

const { openSync, readSync } = require("node:fs");

const { concat } = Buffer;

/**
 * The two sides take turns, so the pipe never holds more than one line.
 * @param {string} path
 */
function lineReader(path) {
  const file = openSync(path, "r");
  const buffer = Buffer.alloc(1 << 16);
  return () => {
    let line = Buffer.alloc(0);
    while (line.at(-1) !== "\n".charCodeAt(0)) {
      const size = readSync(file, buffer);
      if (size === 0) return undefined;
      line = concat([line, buffer.subarray(0, size)]);
    }
    return line.toString();
  };
}

module.exports = { lineReader };
