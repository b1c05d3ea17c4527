// How the adapters get into a runner.
"use strict";

/** @type {any} */
const Module = require("node:module");

/**
 * Calls `around` in place of a method, with the original, which is bound, and the arguments.
 * @param {any} owner
 * @param {string} name
 * @param {(original: Function, ...values: any[]) => any} around
 */
function intercept(owner, name, around) {
  const original = owner[name] ?? (() => {});
  /** @this {unknown} @param {...unknown} values */
  owner[name] = function (...values) {
    return around.call(this, original.bind(this), ...values);
  };
}

/**
 * Has require() give something else for a module.
 * @param {RegExp} request
 * @param {(exports: any) => any} replace
 */
function onRequire(request, replace) {
  const replacements = new WeakMap();
  intercept(Module, "_load", (load, name, ...rest) => {
    const exports = load(name, ...rest);
    if (!request.test(name)) return exports;
    if (!replacements.has(exports)) replacements.set(exports, replace(exports));
    return replacements.get(exports);
  });
}

module.exports = { intercept, onRequire };
