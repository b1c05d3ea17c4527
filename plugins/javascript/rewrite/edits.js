// Changes to a text that leave every line where it was, so that source maps still hold.
"use strict";

/** @typedef {{at: number, order: number, text: string, removed?: number}} Edit */
/** @typedef {[newStart: number, oldStart: number, length: number]} Copy */

class Edits {
  /** @param {string} text */
  constructor(text) {
    this.text = text;
    /** At one place, all that closes comes first, from the inside out. @type {Edit[]} */
    this.edits = [];
  }

  /** @param {number} at @param {string} text */
  insert(at, text) {
    this.edits.push({ at, order: this.edits.length + 1, text });
  }

  /**
   * What is wrapped first lies outermost. Returns the closing edit, whose text may still grow.
   * @param {{start: number, end: number}} range
   * @param {string} before
   * @param {string} after
   */
  wrap({ start, end }, before, after) {
    if (before) this.insert(start, before);
    const closing = { at: end, order: -this.edits.length - 1, text: after };
    this.edits.push(closing);
    return closing;
  }

  /** @param {number} start @param {number} end @param {string} text */
  replace(start, end, text) {
    const breaks = this.text.slice(start, end).replace(/./g, "");
    const order = this.edits.length + 1;
    this.edits.push({ at: start, order, text: text + breaks, removed: end - start });
  }

  apply() {
    this.insert(this.text.length, "");
    this.edits.sort((first, second) => first.at - second.at || first.order - second.order);
    /** @type {Copy[]} */
    const copies = [];
    let [code, next] = ["", 0];
    for (const { at, text, removed = 0 } of this.edits) {
      if (at > next) copies.push([code.length, next, at - next]);
      code += this.text.slice(next, at) + text;
      next = Math.max(next, at + removed);
    }
    return { code, copies };
  }
}

/**
 * Where an offset of the new text lay in the old one.
 * @param {Copy[]} copies
 * @param {number} offset
 */
function oldOffset(copies, offset) {
  const [newStart, oldStart, length] = copies.findLast(([start]) => start <= offset) ?? [0, 0, 0];
  return oldStart + Math.min(offset - newStart, length);
}

module.exports = { Edits, oldOffset };
