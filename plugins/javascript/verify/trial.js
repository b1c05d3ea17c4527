// Runs one test on one mutant after another.
//
// Most runs only repeat the test, in modules that are already loaded. That is sound as long as a
// repeat does what a fresh run does. So a mutant that a fresh run meets more often, in a set-up or
// in the filling of a cache, gets a fresh run; and after each mutant, a control shows that it has
// left nothing behind.
"use strict";

/** @typedef {import("./hosts.js").Report} Report */
/** @typedef {{steps: number, seconds: number}} Cost */
/**
 * What the controls have shown. Without `warm`, every run is fresh. `early` has the mutants that
 * need a fresh one. `needsProcess` is set if a file cannot be loaded twice in one.
 * @typedef {{fresh: Cost, warm?: Cost, early: string[], varies: boolean, needsProcess: boolean}}
 *   Control
 */

const SPARE_STEPS = 3000;
const STATUSES = new Map([
  ["passed", "survived"],
  ["check", "killed by a check"],
  ["crash", "killed by a crash"],
  ["lost", "killed by a crash"],
  ["bound", "killed by a bound"],
  ["time", "killed by a bound"],
  ["hung", "killed by a bound"],
  ["set-up", "failed a set-up"],
]);

/** The test does not pass here without a mutant. */
class Unusable extends Error {}

/** @param {Report} report @returns {Cost} */
function costOf({ steps = 0, seconds = 0 }) {
  return { steps, seconds };
}

class Trial {
  /** Whether the test is loaded, and was as it should be when it last ran. */
  isWarm = false;
  /** Whether a fresh run has passed since the last mutant. */
  isClean = false;

  /**
   * @param {import("./hosts.js").Host} host
   * @param {() => void} tidy undoes what a run has written
   * @param {{open: string, address: import("./hosts.js").Address, seconds: number, control?:
   *   Control}} order
   */
  constructor(host, tidy, order) {
    this.host = host;
    this.tidy = tidy;
    this.order = order;
    /** @type {Control} */
    this.control = order.control ?? {
      fresh: { steps: 0, seconds: 0 },
      early: [],
      varies: false,
      needsProcess: false,
    };
  }

  /**
   * @param {Partial<import("./hosts.js").Order>} fields
   * @param {number} seconds
   * @param {boolean} wantsProcess
   */
  async run(fields, seconds = this.order.seconds, wantsProcess = this.control.needsProcess) {
    const { open: test, address } = this.order;
    const report = await this.host.run(
      { test, address, isFresh: false, ...fields },
      seconds,
      wantsProcess,
    );
    this.tidy();
    return report;
  }

  /**
   * Earlier runs may have spoilt the process, and then a new one is tried.
   * @param {boolean} wantsNotes
   */
  async runFresh(wantsNotes) {
    const fields = { isFresh: true, wantsNotes };
    let report = await this.run(fields);
    const isOdd = !wantsNotes && !this.control.varies && report.steps !== this.control.fresh.steps;
    if ((report.end !== "passed" || isOdd) && !report.isNew)
      report = await this.run(fields, undefined, true);
    if (report.end !== "passed")
      throw new Unusable(`it fails alone, without any mutant: ${report.cause}`);
    this.isWarm = this.isClean = true;
    return report;
  }

  /** A second load in one process. A worn one is replaced first, which says nothing of the file. */
  async loadAgain() {
    if (this.host.isWorn) await this.runFresh(true);
    return this.runFresh(true);
  }

  /** Returns what testkin must know of the test. */
  async findControl() {
    const { control } = this;
    const first = await this.runFresh(true);
    /** @type {Report[]} */
    const repeats = [];
    while (repeats.length < 2 && this.host.canRepeat) {
      const report = await this.run({ wantsNotes: true });
      if (report.end !== "passed") break;
      repeats.push(report);
    }
    const isSteady = repeats.length === 2 && repeats[0].steps === repeats[1].steps;
    const differs = (/** @type {string} */ own) => first.hits?.[own] !== repeats[0].hits?.[own];
    const isEnough = isSteady && !Object.keys(first.hits ?? {}).some(differs);
    const second = isEnough ? first : await this.loadAgain();
    control.varies = !isSteady && first.steps !== second.steps;
    control.needsProcess =
      !isEnough && (second.isNew || (isSteady && first.steps !== second.steps));
    control.fresh = costOf(first.isNew ? first : second);
    const hits = { ...second.hits, ...first.hits };
    if (repeats.length === 2 && (isSteady || control.varies)) {
      control.warm = costOf(repeats[1]);
      control.early = Object.keys(hits).filter((own) =>
        control.varies ? !repeats[0].hits?.[own] : differs(own),
      );
    }
    return {
      control,
      functions: first.functions,
      mutants: Object.keys(hits),
      varies: control.varies,
    };
  }

  /** @param {string} mutant */
  async tryMutant(mutant) {
    const { fresh, warm, early, varies } = this.control;
    const cost = (!early.includes(mutant) && warm) || fresh;
    const isFresh = cost === fresh;
    if (isFresh ? !this.isClean : !this.isWarm || !this.host.canRepeat) await this.runFresh(false);
    const mostSteps = 10 * cost.steps + SPARE_STEPS;
    const fields = { isFresh, mutant, mostSteps };
    const seconds = 10 * cost.seconds + (isFresh ? 5 : 0.5);
    const first = await this.run(fields, seconds);
    // The runner may have ended for reasons of its own, before it came to the file.
    const mayBeInnocent = isFresh && first.end === "lost" && !first.isNew;
    const { end } = mayBeInnocent ? await this.run(fields, seconds) : first;
    const check =
      !isFresh && this.host.canRepeat
        ? await this.run({ mostSteps }, 10 * cost.seconds + 1)
        : undefined;
    this.isWarm = check?.end === "passed" && (varies || check.steps === cost.steps);
    // A fresh run has new modules. Only a test that was cut short leaves the rest in disorder.
    this.isClean =
      this.isWarm || (isFresh && end === "passed") || this.order.address.runner !== "vitest";
    // A busy machine must not make a kill.
    return {
      status: STATUSES.get(end) ?? "not run",
      is_doubtful: end === "time" || end === "hung",
    };
  }
}

module.exports = { Trial, Unusable };
