// The parser, and questions about its trees.
"use strict";

/** @typedef {{type: string, start: number, end: number} & Record<string, any>} Node */

const ACORN = "internal/deps/acorn/acorn/dist/acorn";

/** @type {{parse(text: string, options: object): Node} | undefined} */
let acorn;

/** Node.js carries Acorn for its REPL, in a version that knows the syntax that it can run. */
function loadAcorn() {
  const wasQuiet = Reflect.get(process, "noDeprecation");
  Reflect.set(process, "noDeprecation", true);
  const source = Reflect.get(process, "binding")("natives")[ACORN];
  Reflect.set(process, "noDeprecation", wasQuiet);
  /** @type {any} */
  const exports = {};
  new Function("exports", "module", source)(exports, {});
  return exports;
}

/** @param {string} text @returns {Node} */
function parse(text) {
  const parser = (acorn ??= loadAcorn());
  const options = {
    ecmaVersion: "latest",
    preserveParens: true,
    allowReturnOutsideFunction: true,
    allowAwaitOutsideFunction: true,
  };
  try {
    return parser.parse(text, options);
  } catch {
    return parser.parse(text, { ...options, sourceType: "module" });
  }
}

/** @param {Node} node @returns {Node[]} */
function childrenOf(node) {
  const children = [];
  for (const key in node) {
    const value = node[key];
    if (Array.isArray(value)) for (const own of value) own && children.push(own);
    else if (typeof value?.type === "string") children.push(value);
  }
  return children;
}

/** @param {Node} node @returns {Node} */
function bare(node) {
  return node.type === "ParenthesizedExpression" ? bare(node.expression) : node;
}

/** @param {Node} node */
function isFunction(node) {
  return /^(Arrow)?Function/.test(node.type);
}

/**
 * Such a value takes its name from where it stands, so nothing may come between.
 * @param {Node} node
 */
function isDefinition(node) {
  return isFunction(bare(node)) || bare(node).type === "ClassExpression";
}

/**
 * Whether an earlier ?. may skip it, which parentheses would prevent.
 * @param {Node} node
 * @returns {boolean}
 */
function isInChain(node) {
  const next = node.type === "CallExpression" ? node.callee : node.object;
  return Boolean(next) && (node.optional || isInChain(next));
}

/**
 * The variables that a pattern binds.
 * @param {Node | null} node
 * @returns {string[]}
 */
function namesIn(node) {
  if (!node) return [];
  if (node.type === "Identifier") return [node.name];
  const parts = node.elements ?? node.properties ?? [node.left ?? node.argument ?? node.value];
  return parts.flatMap(namesIn);
}

/**
 * The names in a.b(c).d, without what compilers put before an import.
 * @param {Node} node
 * @returns {string[]}
 */
function pathOf(node) {
  switch (node.type) {
    case "Identifier":
    case "PrivateIdentifier":
      return /^__vi(te_ssr)?_import_/.test(node.name) ? [] : [node.name];
    case "ThisExpression":
      return ["this"];
    case "MemberExpression":
      return [...pathOf(node.object), ...(node.computed ? [] : pathOf(node.property))];
    case "SequenceExpression":
      return pathOf(node.expressions.at(-1));
    default: {
      const inner = node.callee ?? node.tag ?? node.expression;
      return inner?.type ? pathOf(inner) : [];
    }
  }
}

module.exports = { bare, childrenOf, isDefinition, isFunction, isInChain, namesIn, parse, pathOf };
