// The hooks for Node's loader of ES modules. Before Node.js 22.15 they run in another thread.
"use strict";

/** @type {any} */
const Module = require("node:module");
const modules = require("./modules.js");

/** @typedef {{format?: string, source?: any}} Loaded */

/** A hook may have been added several times, and only the outermost is to act. */
const loading = new Set();

/** @param {string | undefined} format @param {string} code @param {string} path */
function rewriteAs(format, code, path) {
  if (!format?.endsWith("typescript")) return { format, source: modules.rewrite(code, path) };
  const mode = /transform-types/.test(`${process.execArgv}${process.env.NODE_OPTIONS}`)
    ? "transform"
    : "strip";
  const warn = process.emitWarning;
  process.emitWarning = () => {};
  try {
    const plain = Module.stripTypeScriptTypes(code, { mode, sourceMap: mode === "transform" });
    return {
      format: format.replace(/-?typescript$/, "") || undefined,
      source: modules.rewrite(plain, path),
    };
  } finally {
    process.emitWarning = warn;
  }
}

/**
 * CommonJS may come without its source, and then passes Module.prototype._compile.
 * @param {string} url
 * @param {Loaded} loaded
 * @returns {Loaded}
 */
function rewriteLoaded(url, loaded) {
  if (!loaded.source || !/^(module|commonjs)/.test(loaded.format ?? "")) return loaded;
  const code =
    typeof loaded.source === "string" ? loaded.source : new TextDecoder().decode(loaded.source);
  return { ...loaded, ...rewriteAs(loaded.format, code, url) };
}

/**
 * @param {string} url
 * @param {object} context
 * @param {(url: string, context: object) => Promise<Loaded>} next
 */
async function load(url, context, next) {
  if (loading.has(url) || !modules.isWanted(url)) return next(url, context);
  loading.add(url);
  const loaded = await next(url, context).finally(() => loading.delete(url));
  return rewriteLoaded(url, loaded);
}

/**
 * @param {string} url
 * @param {object} context
 * @param {(url: string, context: object) => Loaded} next
 */
function loadNow(url, context, next) {
  if (loading.has(url) || !modules.isWanted(url)) return next(url, context);
  loading.add(url);
  try {
    return rewriteLoaded(url, next(url, context));
  } finally {
    loading.delete(url);
  }
}

/** @param {{port: import("node:worker_threads").MessagePort, testFiles: Set<string>}} [data] */
function initialize(data) {
  if (!data) return;
  modules.listener.hear = (news) => data.port.postMessage(news);
  for (const path of data.testFiles) modules.testFiles.add(path);
}

module.exports = { initialize, load, loadNow, rewriteAs };
