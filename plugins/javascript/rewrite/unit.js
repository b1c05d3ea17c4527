// A function while it is rewritten. It has the same probes and mutants in either mode, but a
// recording gets only the code of the former, and a verification that of blocks and mutants.
"use strict";

const { idOf } = require("../files.js");
const { isMutating } = require("../settings.js");

/** @typedef {import("./syntax.js").Node} Node */
/**
 * @typedef {{part: string, ordinal: number, index: number, lines: Set<number>, role?: string,
 *   origin?: number, then?: number[], block?: number, line?: number}} Probe
 */
/**
 * What the functions of one file share.
 * @typedef {object} Module
 * @property {import("./edits.js").Edits} edits
 * @property {import("./origins.js").Origins} origins
 * @property {string} probes the expression that gives the file's probes
 * @property {Unit[]} units
 * @property {[unit: number, ordinal: number, isBlock: boolean][]} probeTable
 * @property {[unit: number, ordinal: number][]} mutantTable
 * @property {Map<string, number>} symbols how often each has been given
 * @property {(node: Node, outer: Unit, name: string) => void} define rewrites a function or class
 */

/** Tables of data have more, and say little. */
const MOST_MUTANTS = 4000;
const LONGEST_QUOTE = 40;

class Unit {
  /**
   * Without a `place` it is no code of the user's, and only what it holds is rewritten.
   * @param {Module} module
   * @param {Node} node
   * @param {string} symbol
   * @param {{file: string, line: number} | undefined} place
   * @param {Unit} [outer]
   */
  constructor(module, node, symbol, place, outer) {
    const namesakes = place ? (module.symbols.get(symbol) ?? 0) : 0;
    if (place) module.symbols.set(symbol, namesakes + 1);
    this.module = module;
    this.node = node;
    this.symbol = namesakes ? `${symbol}#${namesakes + 1}` : symbol;
    this.place = place;
    this.outer = outer;
    this.number = place ? module.units.push(this) - 1 : -1;
    this.line = place?.line ?? 1;
    /** @type {Probe[]} */
    this.probes = [];
    /** @type {[ordinal: number, block: number, line: number, words: string][]} */
    this.mutants = [];
    this.block = this.addProbe("block");
    /** The probe that all pass just before this point. @type {Probe | undefined} */
    this.latest = this.block;
    this.callCount = 0;
    /** @type {Set<string>} */
    this.locals = new Set();
    /** The variables and members that it assigns to or adds to. @type {Set<string>} */
    this.stores = new Set();
    /** @type {Set<string>} */
    this.reads = new Set();
    this.block.lines.add(this.line);
  }

  /** @param {string} part @param {string} [role] @returns {Probe} */
  addProbe(part, role) {
    const ordinal = this.probes.length;
    const { probeTable } = this.module;
    const index = this.place ? probeTable.push([this.number, ordinal, part === "block"]) - 1 : -1;
    const probe = {
      part,
      ordinal,
      index,
      role,
      lines: new Set(part === "block" ? [] : [this.line]),
    };
    this.probes.push(probe);
    return probe;
  }

  /**
   * Returns the code that counts it.
   * @param {Probe} origin
   */
  startBlock(origin) {
    this.latest = this.block = this.addProbe("block");
    this.block.origin = origin.ordinal;
    return this.call("block", this.block.index);
  }

  /**
   * Notes that the present block has the line of this offset.
   * @param {number} offset
   */
  pass(offset) {
    const place = this.place && this.module.origins.at(offset);
    if (!place || place.file !== this.place?.file) return;
    this.block.lines.add((this.line = place.line));
  }

  /**
   * Whoever passed `before` and none of `next` has left by an exception.
   * @param {Probe | undefined} before
   * @param {Probe} block
   * @param {Probe[]} next
   */
  mayLeave(before, block, next) {
    const then = next.map((probe) => probe.ordinal);
    if (before) Object.assign(before, { then, block: block.ordinal, line: this.line });
  }

  /** @param {string} method @param {...(string | number)} values */
  call(method, ...values) {
    return `${this.module.probes}.${method}(${values.join(",")})`;
  }

  /**
   * Passes an expression through a method of the probes, after `first` and before `more`.
   * @param {Node} node
   * @param {string} method
   * @param {number} first
   * @param {string} [more]
   */
  pipe(node, method, first, more = "") {
    this.wrap(node, ` (${this.module.probes}.${method}(${first},(`, `)${more}))`);
  }

  /** @param {Node} node @param {string} before @param {string} after */
  wrap(node, before, after) {
    return this.place ? this.module.edits.wrap(node, before, after) : { text: "" };
  }

  /**
   * Records the kinds of an expression's values.
   * @param {Node} node
   * @param {string} role
   */
  observe(node, role) {
    const probe = this.addProbe("value", role);
    if (!isMutating) this.pipe(node, "value", probe.index);
    return probe;
  }

  /**
   * Returns the number of the first if their code is wanted, and else undefined.
   * @param {Node} node
   * @param {...string} changes with @ for the node's text
   */
  addMutants(node, ...changes) {
    if (!this.place || !changes.length || this.mutants.length > MOST_MUTANTS) return undefined;
    const first = this.module.mutantTable.length;
    const place = this.module.origins.at(node.start);
    const line = place?.file === this.place.file ? place.line : this.line;
    const quote = this.quote(node);
    for (const change of changes) {
      const ordinal = this.mutants.length;
      this.module.mutantTable.push([this.number, ordinal]);
      this.mutants.push([ordinal, this.block.ordinal, line, change.replace("@", () => quote)]);
    }
    return isMutating ? first : undefined;
  }

  /** @param {Node} node */
  quote({ start, end }) {
    const text = withoutImportNames(
      this.module.edits.text.slice(start, Math.min(end, start + 400)),
    );
    const line = text.replace(/\s+/g, " ");
    return line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE)}...` : line;
  }

  /** Whether it may keep a result for later calls: it both reads and fills what outlives it. */
  mayKeepResults() {
    const outlives = (/** @type {string} */ path) => !this.locals.has(path.split(".")[0]);
    const hasBranch = this.probes.some((probe) => probe.origin !== undefined);
    return hasBranch && [...this.stores].some((path) => outlives(path) && this.reads.has(path));
  }

  /** @param {string} name of its file */
  describe(name) {
    const text = withoutImportNames(this.module.edits.text.slice(this.node.start, this.node.end));
    const code = text.replace(/\/\/# sourceMappingURL=data:.*/, "");
    return {
      id: idOf(name, this.symbol, code, this.probes.length, this.mutants.length),
      symbol: this.symbol,
      probes: this.probes.map(({ part, role, origin, then, block, line, lines }) => {
        return { part, role, origin, then, block, line, lines: [...lines] };
      }),
      mutants: this.mutants,
    };
  }
}

/**
 * Vite numbers the imports of a file, and so renames them when one is added.
 * @param {string} text
 */
function withoutImportNames(text) {
  return text.replace(/\(0, ?__vi\w*_import_\d+__\.([\w$]+)\)|__vi\w*_import_\d+__\./g, "$1");
}

module.exports = { Unit, withoutImportNames };
