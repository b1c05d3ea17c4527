// Serves testkin's orders to run tests on mutants. src/backends/plugin/mutator.h has the orders and
// their replies. Its arguments are the command that was recorded.
"use strict";

const { spawnSync } = require("node:child_process");
const { openSync, writeFileSync } = require("node:fs");
const { dirname } = require("node:path");
const { encode } = require("../run/log.js");
const settings = require("../settings.js");
const { Host } = require("./hosts.js");
const { lineReader } = require("./lines.js");
const { Trial, Unusable } = require("./trial.js");

/**
 * See src/backends/javascript/addon.
 * @type {{start(orders: string, exempt: string): void, undo(): boolean}}
 */
const scratch = require(`${__dirname}/scratch.node`);

const ORDINAL_BITS = 18n;

/** @type {Host | undefined} */
let host;
/** @type {Trial} */
let trial;
let isSpoilt = false;

function tidy() {
  isSpoilt ||= !scratch.undo();
}

/**
 * A key has more digits than a number holds.
 * @param {string} name
 * @returns {bigint}
 */
function keyOf(name) {
  const [id, ordinal] = name.split(":").map(BigInt);
  return (id << ORDINAL_BITS) | ordinal;
}

/** @param {string} digits */
function nameOf(digits) {
  return `${BigInt(digits) >> ORDINAL_BITS}:${BigInt.asUintN(Number(ORDINAL_BITS), BigInt(digits))}`;
}

/** @param {any} order @returns {Promise<{problem?: string, mutants?: string[]}>} */
async function open(order) {
  if (host?.command !== order.address.command) {
    await host?.stop();
    host = new Host(order.address);
  }
  if (!host?.launch) return { problem: "its command no longer comes to its runner" };
  trial = new Trial(host, tidy, order);
  return order.control ? {} : trial.findControl();
}

/** @param {string} line @returns {Promise<Record<string, any>>} */
async function answer(line) {
  const key = line.match(/^\{"mutant":(\d+)/)?.[1];
  try {
    return await (key ? trial.tryMutant(nameOf(key)) : open(JSON.parse(line)));
  } catch (error) {
    if (!(error instanceof Unusable)) throw error;
    return key ? { status: "not run" } : { problem: error.message };
  }
}

async function serve() {
  const { TESTKIN_ORDERS: path = "", ...env } = process.env;
  const [program, ...words] = process.argv.slice(2);
  spawnSync(program, words, { env: { ...env, TESTKIN_IS_NOTING: "1" }, stdio: ["ignore", 2, 2] });
  const readOrder = lineReader(path);
  // The sandbox's first process has the output.
  const replies = openSync(`${dirname(path)}/1`, "w");
  scratch.start(path, settings.cache);
  writeFileSync(replies, "\ntestkin-reply {}\n");
  for (let line; (line = readOrder()); ) {
    const { mutants = [], ...fields } = await answer(line);
    const text = encode({ ...fields, is_spoilt: isSpoilt }).slice(1);
    writeFileSync(replies, `\ntestkin-reply {"mutants":[${mutants.map(keyOf)}],${text}\n`);
  }
  await host?.stop();
}

serve();
