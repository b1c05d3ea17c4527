// Where compiled code stands in the user's source.
"use strict";

const { existsSync } = require("node:fs");
const { SourceMap } = require("node:module");
const { dirname, resolve } = require("node:path");
const { fileURLToPath } = require("node:url");
const { read } = require("../files.js");

const LINK = "//# sourceMappingURL=";

/** @param {string} code @param {string} path */
function findMap(code, path) {
  const start = code.lastIndexOf(LINK);
  if (start < 0 || /["'`\\]/.test(code[start - 1] ?? "")) return undefined;
  const link = code.slice(start + LINK.length).split(/\s/, 1)[0];
  const isInline = link.startsWith("data:");
  const own = isInline ? path : resolve(dirname(path), link);
  const text = isInline ? Buffer.from(link.slice(link.indexOf(",")), "base64") : read(own);
  try {
    const payload = JSON.parse(`${text}`);
    return { map: new SourceMap(payload), folder: resolve(dirname(own), payload.sourceRoot ?? "") };
  } catch {
    return undefined;
  }
}

/** @param {string} text */
function lineStarts(text) {
  return [
    0,
    ...Array.from(text.matchAll(/\r\n?|[\n\u2028\u2029]/g), (own) => own.index + own[0].length),
  ];
}

/** @param {string} text */
function countLines(text) {
  return lineStarts(text.trimEnd()).length;
}

class Origins {
  /** @param {string} code @param {string} path */
  constructor(code, path) {
    this.path = path;
    this.starts = lineStarts(code);
    this.found = findMap(code, path);
    /** @type {Map<string, string>} */
    this.files = new Map();
    // A bundle may come without the sources that its map names.
    const isOrphan = this.found?.map.payload.sources.every((own) => this.fileOf(own) === path);
    if (isOrphan && code === read(path)) this.found = undefined;
    /** Without a map, only code that has kept its lines can be placed. */
    this.areKnown = Boolean(this.found) || countLines(code) === countLines(read(path) ?? "");
  }

  /** @param {string} source */
  fileOf(source) {
    let file = this.files.get(source);
    if (!file) {
      const name = source?.startsWith("file:") ? fileURLToPath(source) : (source ?? "");
      file = resolve(this.found?.folder ?? "", name);
      this.files.set(source, (file = name && existsSync(file) ? file : this.path));
    }
    return file;
  }

  /**
   * It is undefined for a line that the compiler has made up.
   * @param {number} offset
   * @returns {{file: string, line: number} | undefined}
   */
  at(offset) {
    let [line, limit] = [0, this.starts.length];
    while (limit - line > 1) {
      const middle = (line + limit) >> 1;
      if (this.starts[middle] <= offset) line = middle;
      else limit = middle;
    }
    if (!this.found) return { file: this.path, line: line + 1 };
    /** @type {Partial<import("node:module").SourceMapping>} */
    const entry = this.found.map.findEntry(line, offset - this.starts[line]);
    if (entry.generatedLine !== line || entry.originalLine === undefined) return undefined;
    return { file: this.fileOf(entry.originalSource ?? ""), line: entry.originalLine + 1 };
  }
}

module.exports = { Origins };
