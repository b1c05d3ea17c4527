// The project's modules as they are loaded. Each text is rewritten once for all processes, which
// share it through files.
"use strict";

const { fileURLToPath } = require("node:url");
const { digest, publish, read } = require("../files.js");
const { placeOf } = require("../scope.js");
const settings = require("../settings.js");
const log = require("./log.js");

const MARK = /\$testkin_(\w{20})\(\)/;
const { parse, stringify } = JSON;

/**
 * @typedef {{unseen?: string, doubt?: string, testCode?: string, code?: string, indent?: number}}
 *   News
 */
const listener = {
  /** @type {(news: News) => void} */
  hear() {},
  /** Fetches what the thread of the import hooks has to tell. */
  catchUp() {},
};
/** @type {Map<string, string>} */
const rewritten = new Map();
/**
 * The files of tests that are running, which give no features wherever they lie.
 * @type {Set<string>}
 */
const testFiles = new Set();
/** @type {import("../runners/file_run.js").Source["mapOf"]} */
let mapOf;

/** @param {string | undefined} name a path or a URL, perhaps with a query */
function pathOf(name = "") {
  const path = name.startsWith("file:///") ? fileURLToPath(name) : name;
  return path.startsWith("/") ? path.replace(/\?[^/]*$/, "") : "";
}

/** @param {string | undefined} name */
function isWanted(name) {
  const { path, isRecorded, isTestCode } = placeOf(pathOf(name));
  return isRecorded || isTestCode || testFiles.has(path);
}

/** @param {string} name */
function noteUnseen(name) {
  const { path, isRecorded } = placeOf(pathOf(name));
  if (isRecorded) listener.hear({ unseen: path });
}

/** @param {string} code @param {string} path @param {string} key */
function instrumentAndPublish(code, path, key) {
  const { instrument } = require("../rewrite/instrument.js");
  const { descriptions, tables, code: text, copies } = instrument(code, path, key);
  if (settings.isRecording) {
    descriptions.forEach((own, index) =>
      publish(settings.folder, `code-${key}-${index}`, log.encode(own)),
    );
  }
  publish(settings.cache, `${key}.tables`, stringify(tables));
  publish(settings.cache, `${key}.origin`, stringify({ code, copies }));
  publish(settings.cache, `${key}.js`, text);
  return text;
}

/** @param {import("../runners/file_run.js").Source} source whose tests are about to be loaded */
function expect(source) {
  testFiles.add(placeOf(source.path).path);
  mapOf = source.mapOf;
}

/**
 * @param {string} compiled
 * @param {string | undefined} name
 * @param {number} indent of its first line in stack traces
 */
function rewrite(compiled, name, indent = 0) {
  if (!isWanted(name)) return compiled;
  const { path, isRecorded, isTestCode } = placeOf(pathOf(name));
  const map = mapOf?.(`${name}`);
  const code = map
    ? `${compiled}\n//# sourceMappingURL=data:application/json;base64,${Buffer.from(map).toString("base64")}`
    : compiled;
  const isEntry = testFiles.has(path);
  // Its compiled text tells where its tests stand.
  if (isTestCode || isEntry) listener.hear({ testCode: path, code, indent });
  if (isEntry && !/import[._]meta_*\.vitest|__vitest_worker__/.test(code)) return code;
  if (!isRecorded || MARK.test(code)) return code;
  const key = digest(path, code);
  try {
    const text =
      rewritten.get(key) ??
      read(`${settings.cache}/${key}.js`) ??
      instrumentAndPublish(code, path, key);
    rewritten.set(key, text);
    return text;
  } catch {
    noteUnseen(path);
    return code;
  }
}

/**
 * A function's text must be what its author wrote: it may be compared, parsed or sent away.
 * @param {string} text
 */
function originalOf(text) {
  const key = text.match(MARK)?.[1];
  const start = key ? (read(`${settings.cache}/${key}.js`) ?? "").indexOf(text) : -1;
  if (start < 0) return text;
  if (!text.startsWith("class"))
    listener.hear({ doubt: "it read the text of a function, which may run without probes" });
  const { oldOffset } = require("../rewrite/edits.js");
  const { code, copies } = parse(`${read(`${settings.cache}/${key}.origin`)}`);
  return code.slice(oldOffset(copies, start), oldOffset(copies, start + text.length));
}

/**
 * The function by which rewritten code finds its probes.
 * @param {(tables: any) => object} makeProbes
 */
function probeFinder(makeProbes) {
  const found = new Map();
  const realms = new WeakSet();
  /** @param {string} key @param {Function} sample of the caller's realm */
  const find = (key, sample) => {
    const prototype = Object.getPrototypeOf(sample);
    if (!realms.has(prototype)) {
      realms.add(prototype);
      prototype.toString = new Proxy(prototype.toString, {
        apply: (toString, own) => originalOf(Reflect.apply(toString, own, [])),
      });
    }
    if (!found.has(key))
      found.set(key, makeProbes(parse(`${read(`${settings.cache}/${key}.tables`)}`)));
    return found.get(key);
  };
  return Object.freeze(find);
}

module.exports = {
  expect,
  isWanted,
  listener,
  noteUnseen,
  pathOf,
  probeFinder,
  rewrite,
  testFiles,
};
