// Which files to instrument. testkin decides again by the same globs, and has the last word.
"use strict";

const { realpathSync } = require("node:fs");
const { basename, relative } = require("node:path");
const settings = require("./settings.js");

const SOURCE = /\.([cm]?[jt]sx?|vue|svelte|astro|coffee)$/;
const LIBRARY = /(^|\/)(node_modules|\.yarn|\.pnp\.[^/]*)(\/|$)/;
/** Debian's packages lie in no node_modules. */
const SYSTEM_LIBRARY = /^\/usr\/(share|lib|lib\/[^/]+)\/nodejs\//;
/** Nor do Yarn and the package managers of Corepack. */
const IS_PACKAGE_MANAGER = /^(np[mx]|pnp[mx]|yarn(pkg)?|corepack)(-cli)?(\.[cm]?js)?$/.test(
  basename(process.argv[1] ?? ""),
);

/** @param {string} glob */
function patternOf(glob) {
  const plain = glob.replace(/^\.\/|\/$/g, "");
  return plain.replace(/\[!?[^\]]+\]|[^\w/]/g, (part) => {
    if (part.length > 1) return part.replace("[!", "[^");
    return { "*": ".*", "?": "." }[part] ?? `\\${part}`;
  });
}

/** @param {string[]} globs @param {string} before @param {string} after */
function matcher(globs, before, after) {
  return new RegExp(`${before}(?:${globs.map(patternOf).join("|") || "(?!)"})${after}`, "s");
}

const INCLUDED = matcher(settings.include ?? [], "(?:^|/)", "(?:/|$)");
const EXCLUDED = matcher(settings.exclude ?? [], "(?:^|/)", "(?:/|$)");
const TEST_FOLDER = matcher(settings.test_folders, "^", "$");
const TEST_FILE = matcher(settings.test_files, "^", "$");

/** @typedef {{path: string, isRecorded?: boolean, isTestCode?: boolean}} Place */
/** @type {Map<string, Place>} */
const places = new Map();

/** @param {string} path @returns {Place} */
function classify(path) {
  const fromRoot = relative(settings.root, path);
  const ownPart = fromRoot.replace(/^(\.\.\/)+/, "");
  const folders = ownPart.split("/");
  const name = folders.pop() ?? "";
  const isExcluded = EXCLUDED.test(ownPart);
  if (path.startsWith(`${__dirname}/`)) return { path };
  if (INCLUDED.test(ownPart) && !isExcluded) return { path, isRecorded: true };
  const isOutside = fromRoot.startsWith("../");
  const isInstalled = isOutside && (IS_PACKAGE_MANAGER || SYSTEM_LIBRARY.test(path));
  if (isInstalled || LIBRARY.test(ownPart)) return { path };
  if (TEST_FILE.test(name) || folders.some((own) => TEST_FOLDER.test(own))) {
    return { path, isTestCode: true };
  }
  return { path, isRecorded: !isExcluded };
}

/**
 * A file that does not exist is neither recorded nor test code.
 * @param {string} path
 */
function placeOf(path) {
  let place = places.get(path);
  if (!place) {
    const isLibrary = !settings.include?.length && LIBRARY.test(path.slice(settings.root.length));
    try {
      place = SOURCE.test(path) && !isLibrary ? classify(realpathSync.native(path)) : { path };
    } catch {
      place = { path };
    }
    places.set(path, place);
  }
  return place;
}

module.exports = { placeOf };
