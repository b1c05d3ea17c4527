// The log that testkin reads. Each line is written at once, and so survives a crash.
"use strict";

const { closeSync, openSync, writeFileSync } = require("node:fs");
const { threadId } = require("node:worker_threads");
const { folder } = require("../settings.js");

const { stringify } = JSON;

/** @type {number | undefined} */
let file;
let count = 0;
const told = new Set();

/** What follows owes nothing to what came before, and goes into a new log. */
function restart() {
  if (file !== undefined) closeSync(file);
  file = undefined;
  told.clear();
}

/**
 * Whether the present log is asked for the first time.
 * @param {unknown} subject
 */
function isNews(subject) {
  return !told.has(subject) && Boolean(told.add(subject));
}

/** @param {string} line */
function write(line) {
  file ??= openSync(`${folder}/log-${process.pid}-${threadId}-${count++}`, "a");
  writeFileSync(file, `${line}\n`);
}

/**
 * testkin takes neither a NUL nor half of a character.
 * @param {unknown} value
 */
function encode(value) {
  return stringify(value, (_, own) =>
    typeof own === "string" ? own.toWellFormed().replaceAll("\0", "\\0") : own,
  );
}

/** @param {object} event */
function tell(event) {
  write(encode(event));
}

/** @param {number} owner @param {string[]} rows */
function writeRows(owner, rows) {
  if (rows.length > 0) write(`${owner} 0 ${rows.join(" ")}`);
}

module.exports = { encode, isNews, restart, tell, writeRows };
