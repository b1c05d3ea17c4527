// Files and hashes. Tests may mock Node's modules, so their functions are taken beforehand.
"use strict";

const { createHash } = require("node:crypto");
const { readFileSync, renameSync, writeFileSync } = require("node:fs");
const { threadId } = require("node:worker_threads");

const ID_DIGITS = 11;

/** @param {string} path */
function read(path) {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return undefined;
  }
}

/**
 * Other processes see all of it or nothing.
 * @param {string} folder
 * @param {string} name
 * @param {string} text
 */
function publish(folder, name, text) {
  const draft = `${folder}/draft-${process.pid}-${threadId}`;
  writeFileSync(draft, text);
  renameSync(draft, `${folder}/${name}`);
}

/** @param {...unknown} parts */
function digest(...parts) {
  return createHash("sha256").update(parts.join("\0")).digest("hex").slice(0, 20);
}

/**
 * A hash of 44 bits.
 * @param {...unknown} parts
 */
function idOf(...parts) {
  return parseInt(digest(...parts).slice(0, ID_DIGITS), 16);
}

module.exports = { digest, idOf, publish, read };
