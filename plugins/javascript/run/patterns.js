// Notices each use of a regular expression, and may have another one match in its place.
"use strict";

const { defineProperty, getPrototypeOf } = Object;

/** @param {any} regex @param {() => RegExp} choose @param {(match: unknown) => void} [note] */
function watchPattern(regex, choose, note) {
  const prototype = getPrototypeOf(regex);
  // The last two work on a copy, which would not have this exec().
  for (const method of ["exec", Symbol.split, Symbol.matchAll]) {
    /** @param {...unknown} values */
    const value = (...values) => {
      const own = choose();
      if (own !== regex) own.lastIndex = regex.lastIndex;
      const result = prototype[method].apply(own, values);
      if (own !== regex) regex.lastIndex = own.lastIndex;
      note?.(result);
      return result;
    };
    defineProperty(regex, method, { value, writable: true, configurable: true });
  }
  return regex;
}

module.exports = { watchPattern };
