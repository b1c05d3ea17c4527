// What rewritten code calls while it is recorded. There is one object for each rewritten file.
"use strict";

const { isMap, isSet } = require("node:util").types;
const { detailOf, kindOf, typeNamed } = require("./kinds.js");
const { watchPattern } = require("./patterns.js");

/**
 * @typedef {{ids: number[], keepers: number[], probes: [unit: number, ordinal: number, isBlock:
 *   boolean][], mutants: [unit: number, ordinal: number][]}} Tables
 */
/** @typedef {{rows: string[], blocks: string[], keepers: Set<number>}} Work */

const { imul } = Math;
const { isInteger } = Number;
const ORDINAL_BITS = 18n;
const [EQUAL, UNLIKE, HAS_VALUE, VALUE_SHIFT] = [2, 4, 8, 4];
/** A detail in memory is one of these in its two lowest bits, and then a number. */
const [KIND, LEFT, RIGHT, NEARNESS] = [0, 1, 2, 3];
const OPERAND_FLAGS = [0n, 1n << 60n, 1n << 61n];
const CALLS_THAT_COUNT_KEYS = 256;
const LONGEST_KEY = 60;

/**
 * The keys of each object or array that is written out in the top level of a module. Any other key
 * is the test's data, and stays out of the store.
 * @type {WeakMap<object, Set<string>>}
 */
const moduleTables = new WeakMap();
/** @type {Set<Probes>} */
const busy = new Set();

/** @param {unknown} value */
function isKey(value) {
  return typeof value === "string" || typeof value === "number";
}

/** @param {unknown} value */
function hashOf(value) {
  if (typeof value === "number") return isInteger(value) ? value | 0 : (value * 65536) | 0;
  if (typeof value !== "string") return undefined;
  let hash = value.length;
  for (let index = 0; index < value.length && index < 32; index++) {
    hash = imul(hash, 31) + value.charCodeAt(index);
  }
  return hash;
}

/** @param {unknown} left @param {unknown} right */
function nearnessOf(left, right) {
  let near = left === right ? EQUAL : UNLIKE;
  if (typeof left === "number" && typeof right === "number") {
    const gap = left - right;
    near = gap === 1 || gap === -1 ? EQUAL + gap : gap < 0 ? 0 : near;
  }
  const [first, second] = [hashOf(left), hashOf(right)];
  if (first === undefined || second === undefined) return near;
  const hash = imul(imul(first + 1, 0x9e3779b1) ^ second, 0x85ebca6b) >>> 26;
  return near | HAS_VALUE | (hash << VALUE_SHIFT);
}

class Probes {
  /** Told when a module starts and ends its own code. */
  static imports = { enter() {}, leave() {} };

  /** @param {Tables} tables */
  constructor(tables) {
    this.tables = tables;
    this.counts = new Float64Array(tables.probes.length);
    /** The latest detail of each sort that each probe has seen. */
    this.latest = new Int32Array(4 * tables.probes.length);
    /** The keys of the table that each probe has in hand. @type {(Set<string> | undefined)[]} */
    this.opened = Array.from(tables.probes, () => undefined);
    /** @type {number[]} */
    this.passed = [];
    /** @type {(Set<number> | undefined)[]} */
    this.details = Array.from(tables.probes, () => undefined);
    /** @type {string[]} */
    this.keys = [];
    /** The second operand of the comparison in hand. @type {unknown} */
    this.right = undefined;
  }

  enter() {
    Probes.imports.enter();
  }

  leave() {
    Probes.imports.leave();
  }

  /** @param {number} probe */
  block(probe) {
    if (this.counts[probe]++ === 0 && this.passed.push(probe) === 1) busy.add(this);
  }

  /** @param {number} probe @param {number} sort @param {number} number */
  note(probe, sort, number) {
    const detail = (number << 2) | sort;
    if (this.latest[4 * probe + sort] === detail || (number === 0 && sort !== NEARNESS)) return;
    this.latest[4 * probe + sort] = detail;
    (this.details[probe] ??= new Set()).add(detail);
  }

  /** @template T @param {number} probe @param {T} value */
  value(probe, value) {
    this.block(probe);
    this.note(probe, KIND, kindOf(value, this.counts[probe] <= CALLS_THAT_COUNT_KEYS));
    return value;
  }

  /** @param {number} probe @param {unknown} left @param {unknown} right */
  compare(probe, left, right) {
    this.block(probe);
    const mayCountKeys = this.counts[probe] <= CALLS_THAT_COUNT_KEYS;
    this.note(probe, NEARNESS, nearnessOf(left, right));
    this.note(probe, LEFT, kindOf(left, mayCountKeys));
    this.note(probe, RIGHT, kindOf(right, mayCountKeys));
    this.right = right;
    return left;
  }

  /** @param {number} _ @param {any} table */
  table(_, table) {
    const keys =
      isMap(table) || isSet(table)
        ? [...table.keys()]
        : [...Object.keys(table), ...(Array.isArray(table) ? table : [])];
    if (keys.length > 0) moduleTables.set(table, new Set(keys.filter(isKey).map(String)));
    return table;
  }

  /** @param {number} probe @param {any} table */
  open(probe, table) {
    this.opened[probe] = moduleTables.get(table);
    return table;
  }

  /** @param {number} probe @param {unknown} key */
  entry(probe, key) {
    const keys = this.opened[probe];
    if (!keys || !isKey(key)) return key;
    this.block(probe);
    this.note(
      probe,
      KIND,
      typeNamed(keys.has(`${key}`) ? `the entry "${`${key}`.slice(0, LONGEST_KEY)}"` : "no entry"),
    );
    return key;
  }

  /** @param {number} probe @param {RegExp} regex */
  pattern(probe, regex) {
    const choose = () => (this.block(probe), regex);
    return watchPattern(regex, choose, (match) => this.value(probe + 1, match));
  }

  /**
   * Adds all that it has counted, and starts again.
   * @param {Work} work
   */
  take(work) {
    const { ids, keepers, probes } = this.tables;
    for (const probe of this.passed.splice(0)) {
      const [unit, ordinal, isBlock] = probes[probe];
      const key = (this.keys[probe] ??= `${(BigInt(ids[unit]) << ORDINAL_BITS) | BigInt(ordinal)}`);
      let count = this.counts[probe];
      for (const detail of this.details[probe] ?? [NEARNESS]) {
        const [sort, number] = [detail & 3, detail >> 2];
        work.rows.push(
          `${key} ${sort === NEARNESS ? number : BigInt(detailOf(number)) | OPERAND_FLAGS[sort]} ${count || 1}`,
        );
        count = 0;
      }
      if (isBlock) work.blocks.push(key);
      if (ordinal === 0 && keepers.includes(unit)) work.keepers.add(ids[unit]);
      this.counts[probe] = 0;
      this.details[probe] = undefined;
      if (!isBlock) this.latest.fill(0, 4 * probe, 4 * probe + 4);
    }
  }
}

/** All that has run since the last call. */
function takeWork() {
  /** @type {Work} */
  const work = { rows: [], blocks: [], keepers: new Set() };
  for (const probes of busy) probes.take(work);
  busy.clear();
  return work;
}

module.exports = { Probes, takeWork };
