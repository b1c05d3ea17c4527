// Where a test is written, what it asserts, and hashes of its own code.
"use strict";

const { basename, dirname } = require("node:path");
const { idOf, read } = require("../files.js");
const { Origins } = require("../rewrite/origins.js");
const { childrenOf, isFunction, parse, pathOf } = require("../rewrite/syntax.js");
const { withoutImportNames } = require("../rewrite/unit.js");

/** @typedef {import("../rewrite/syntax.js").Node} Node */
/** @typedef {import("../runners/file_run.js").Case} Case */

const TEST = /^[fx]?(it|test)$/;
const GROUP = /^[fx]?(describe|suite)$/;
const MODIFIER =
  /^(only|skip|todo|concurrent|sequential|fails|failing|default|_?globals\w*|\w*node_?[tT]est\w*)$/;
const CHECK = /^_?(node)?(expect|assert|should)/i;
const BETWEEN = /^(Program|BlockStatement|ExpressionStatement|AwaitExpression|UnaryExpression)$/;
const COMMENT = /(?:^|\s)\/\/(.*)|\/\*([^]*?)\*\//g;
const LONGEST_ASSERTION = 300;

/**
 * Such as it.skip(), which makes one test; it.each() does not.
 * @param {Node} node
 * @param {RegExp} kind
 */
function isPlainCall(node, kind) {
  const names = node.type === "CallExpression" ? pathOf(node.callee) : [];
  const rest = names.filter((name) => !MODIFIER.test(name));
  return rest.length === 1 && kind.test(rest[0]);
}

/** @param {Node} node @returns {Node[]} */
function assertionsIn(node) {
  const isCheck =
    node.type === "CallExpression" && pathOf(node.callee).some((own) => CHECK.test(own));
  return isCheck ? [node] : childrenOf(node).flatMap(assertionsIn);
}

class TestFile {
  /** @param {string} path @param {string} code as it was compiled */
  constructor(path, code) {
    this.path = path;
    this.code = code;
    this.lines = (read(path) ?? "").split(/\r\n?|\n/);
    this.origins = new Origins(code, path);
    this.snapshots = `${dirname(path)}/__snapshots__/${basename(path)}.snap`;
    /** @type {Node | undefined} */
    this.program = undefined;
    try {
      if (this.origins.areKnown) this.program = parse(code);
    } catch {
      // Its tests then all stand at its first line.
    }
    /**
     * The calls that make one test each, with the groups that they stand in.
     * @type {Map<Node, string>}
     */
    this.plainTests = new Map();
    this.groupCount = 0;
    if (this.program) this.findPlainTests(this.program, "");
    const rest = [...this.lines];
    for (const call of this.plainTests.keys()) {
      const [first, last] = this.linesOf(call);
      rest.fill("", first - 1, last);
    }
    const snapshots = read(this.snapshots);
    this.files = snapshots ? [path, this.snapshots] : [path];
    this.restHash = idOf(rest.filter(Boolean).join("\n"), snapshots);
    /** @type {Map<Node | undefined, Record<string, any>>} */
    this.descriptions = new Map();
  }

  /** @param {Node} node @param {string} groups */
  findPlainTests(node, groups) {
    if (isPlainCall(node, TEST)) this.plainTests.set(node, groups);
    const body = isPlainCall(node, GROUP) && node.arguments.find(isFunction)?.body;
    if (body) this.findPlainTests(body, `${groups}/${this.groupCount++}`);
    if (BETWEEN.test(node.type))
      for (const child of childrenOf(node)) this.findPlainTests(child, groups);
  }

  /**
   * Whether nothing but its text can add a test: no loop, table or helper declares any, and no
   * condition hides one.
   */
  hasOnlyPlainTests() {
    /** @param {Node} node @returns {boolean} */
    const isPlain = (node) => {
      if (this.plainTests.has(node)) return true;
      const body = isPlainCall(node, GROUP) && node.arguments.find(isFunction)?.body;
      const declares =
        node.type === "CallExpression" &&
        pathOf(node.callee)
          .slice(0, 2)
          .some((name) => TEST.test(name) || GROUP.test(name));
      return body ? isPlain(body) : !declares && childrenOf(node).every(isPlain);
    };
    return Boolean(this.program && isPlain(this.program));
  }

  /** @param {Node} node */
  textOf({ start, end }) {
    return withoutImportNames(this.code.slice(start, end)).replace(/\s*\n\s*/g, " ");
  }

  /** @param {Node} node */
  linesOf(node) {
    const first = this.origins.at(node.start) ?? this.origins.at(node.arguments[0]?.start ?? 0);
    return [first?.line ?? 1, Math.max(this.origins.at(node.end - 1)?.line ?? 1, first?.line ?? 1)];
  }

  /**
   * The call that is made at a frame's place.
   * @param {{line: number, column: number}} frame
   */
  callAt({ line, column }) {
    const offset = this.origins.starts[line - 1] + column - 1;
    let call;
    for (let node = this.program; node; ) {
      if (node.type === "CallExpression" && !(call && offset < call.callee.end)) call = node;
      node = childrenOf(node).find(({ start, end }) => start <= offset && offset < end);
    }
    return call;
  }

  /** @param {Node | undefined} call */
  describeCall(call) {
    if (!call) return { lines: [1, 1], code: idOf(this.lines.join("\n")) };
    const [first, last] = this.linesOf(call);
    let top = first - 1;
    while (top > 0 && /^\s*(\/\/|\/?\*)/.test(this.lines[top - 1])) top--;
    const own = this.lines.slice(top, last).join("\n");
    const bodies = call.arguments.slice(1);
    return {
      lines: [first, last],
      code: idOf(own),
      text: bodies.map((/** @type {Node} */ part) => this.textOf(part)).join(),
      assertions: bodies
        .flatMap(assertionsIn)
        .map((/** @type {Node} */ check) => this.textOf(check).slice(0, LONGEST_ASSERTION)),
      comments: Array.from(own.matchAll(COMMENT), (match) => match[1] ?? match[2]).join("\n"),
    };
  }

  /**
   * Only a plain test can be a copy: any other may be given values that its text does not show.
   * @param {Case} test
   * @param {Node | undefined} call
   * @param {string[]} support
   */
  describe(test, call, support) {
    const fields = this.descriptions.get(call) ?? this.describeCall(call);
    this.descriptions.set(call, fields);
    const groups = call && !/Snapshot\(/.test(fields.text) ? this.plainTests.get(call) : undefined;
    return {
      ...fields,
      file: this.path,
      files: [...this.files, ...support],
      code: idOf(fields.code, this.restHash, ...support.map(hashOfFile)),
      text: idOf(fields.text, this.path, groups ?? test.name),
    };
  }
}

/** @type {Map<string, number>} */
const hashes = new Map();

/** @param {string} path */
function hashOfFile(path) {
  if (!hashes.has(path)) hashes.set(path, idOf(read(path)));
  return hashes.get(path);
}

module.exports = { TestFile };
