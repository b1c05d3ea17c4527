// What rewritten code calls on a bench. All mutants are compiled in, and one at most is switched
// on. A control counts how often each would have made a difference.
"use strict";

const { watchPattern } = require("../run/patterns.js");

const { is } = Object;
const { parse } = JSON;

/**
 * Whether two operands give another result under the operator's mutant. Where that would call the
 * project's code to tell, they may.
 * @type {Record<string, (left: any, right: any) => boolean>}
 */
const DIFFERS = {
  "<": (left, right) => left < right !== left <= right,
  ">": (left, right) => left > right !== left >= right,
  // eslint-disable-next-line eqeqeq
  "==": (left, right) => (left == right) !== (left === right),
  "+": (left, right) => !is(left + right, left - right),
  "*": (left, right) => !is(left * right, left / right),
};
Object.assign(DIFFERS, {
  "<=": DIFFERS["<"],
  ">=": DIFFERS[">"],
  "!=": DIFFERS["=="],
  "-": DIFFERS["+"],
  "/": DIFFERS["*"],
});

/** @param {unknown} value */
function isPlain(value) {
  return value === null || !/^(object|function|symbol|bigint)/.test(typeof value);
}

const run = {
  /** A function's id and an ordinal; or empty, for a control. */
  mutant: "",
  steps: 0,
  mostSteps: Infinity,
  importDepth: 0,
  /** Whether functions that an import runs count as the test's. */
  countsImports: false,
};
/** @type {Switches[]} */
const all = [];

class Switches {
  /** @param {import("../run/probes.js").Tables} tables */
  constructor(tables) {
    this.tables = tables;
    this.names = tables.mutants.map(([unit, ordinal]) => `${tables.ids[unit]}:${ordinal}`);
    this.hits = new Uint32Array(this.names.length);
    this.passed = new Uint8Array(tables.probes.length);
    this.active = this.names.indexOf(run.mutant);
    /** @type {unknown[]} */
    this.arguments = [];
    /** The operands of the operation in hand. @type {unknown} */
    this.left = undefined;
    /** @type {unknown} */
    this.right = undefined;
    all.push(this);
  }

  enter() {
    run.importDepth++;
  }

  leave() {
    if (run.importDepth > 0) run.importDepth--;
  }

  /**
   * Past the bound every block throws, so that no handler can go on.
   * @param {number} probe
   */
  block(probe) {
    if (++run.steps > run.mostSteps) throw new RangeError("testkin: it has taken too many steps");
    if (run.importDepth === 0 || run.countsImports) this.passed[probe] = 1;
  }

  /** @param {number} mutant */
  keeps(mutant) {
    this.hits[mutant]++;
    return mutant !== this.active;
  }

  /** @param {number} mutant @param {unknown} value @param {unknown} other */
  replace(mutant, value, other) {
    return is(value, other) || this.keeps(mutant) ? value : other;
  }

  /** @param {number} mutant that makes it true; the next makes it false @param {unknown} value */
  force(mutant, value) {
    return this.keeps(value ? mutant + 1 : mutant) ? value : !value;
  }

  /** @param {number} mutant @param {any} value */
  negate(mutant, value) {
    return this.replace(
      mutant,
      value,
      /^(number|bigint)/.test(typeof value) ? -value : typeof value === "string" ? "" : value,
    );
  }

  /**
   * @param {number} mutant
   * @param {string} operator
   * @param {unknown} left
   * @param {unknown} right
   */
  swaps(mutant, operator, left, right) {
    const isSame =
      operator in DIFFERS && isPlain(left) && isPlain(right) && !DIFFERS[operator](left, right);
    this.left = left;
    this.right = right;
    return !isSame && !this.keeps(mutant);
  }

  /** @param {number} mutant @param {unknown} argument */
  remember(mutant, argument) {
    return (this.arguments[mutant] = argument);
  }

  /** @param {number} mutant @param {unknown} result */
  recall(mutant, result) {
    return this.replace(mutant, result, this.arguments[mutant]);
  }

  /** @param {number} mutant @param {unknown} value */
  insist(mutant, value) {
    if ((value ?? null) === null && !this.keeps(mutant))
      throw new TypeError(`Cannot read properties of ${value}`);
    return value;
  }

  /**
   * @param {number} probe
   * @param {any} regex
   * @param {number} first mutant
   * @param {string} sources of the variants
   */
  pattern(probe, regex, first = 0, sources = "[]") {
    /** @type {[string, string][]} */
    const variants = parse(sources);
    return watchPattern(regex, () => {
      if (probe >= 0) this.block(probe);
      const variant = variants.filter((_, index) => !this.keeps(first + index))[0];
      return variant ? new regex.constructor(...variant) : regex;
    });
  }
}

/** @param {string} mutant @param {number} mostSteps */
function startRun(mutant, mostSteps) {
  Object.assign(run, { mutant, mostSteps, steps: 0, importDepth: 0 });
  for (const own of all) {
    own.active =
      mutant && own.tables.ids.includes(parseInt(mutant)) ? own.names.indexOf(mutant) : -1;
    own.hits.fill(0);
    own.passed.fill(0);
  }
}

/** The functions that have run, and how often each mutant would have made a difference. */
function takeNotes() {
  const functions = new Set();
  /** @type {Record<string, number>} */
  const hits = {};
  for (const { tables, names, passed, hits: counts } of all) {
    passed.forEach((has, probe) => has && functions.add(tables.ids[tables.probes[probe][0]]));
    counts.forEach(
      (count, mutant) => count && (hits[names[mutant]] = count + (hits[names[mutant]] ?? 0)),
    );
  }
  return { functions: [...functions], hits };
}

module.exports = { Switches, run, startRun, takeNotes };
