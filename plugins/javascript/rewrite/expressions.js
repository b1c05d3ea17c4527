// Puts probes and mutants into expressions.
"use strict";

const { isMutating } = require("../settings.js");
const operators = require("./operators.js");
const { bare, childrenOf, isDefinition, isInChain, pathOf } = require("./syntax.js");
const { Unit } = require("./unit.js");

/** @typedef {import("./syntax.js").Node} Node */
/**
 * How its value is used, and the name that a function would get there.
 * @typedef {{isUnused?: boolean, isForced?: boolean, isTarget?: boolean, name?: string}} Use
 */

const COMPARISON = /^([<>]=?|[=!]==?)$/;
const LOOKS_UP = /^(get|has|includes|indexOf)$/;
const STORES = /^(set|add|push)$/;
/** Their arguments are for the loader, or are the compiler's own. */
const MACHINERY = /^(require|__vi\w*import__|__vite_ssr_export\w+|__export|__name|__toESM)$/;

/** @param {Node} node @param {Unit} unit */
function condition(node, unit) {
  operators.force(node, unit);
  if (/Identifier|Member|Chain/.test(bare(node).type)) unit.observe(node, "a condition");
  visit(node, unit, { isForced: true });
}

/**
 * For an operand that may not be evaluated.
 * @param {Node} node
 * @param {Unit} unit
 * @param {() => void} visitIt
 */
function branch(node, unit, visitIt) {
  const { block, latest } = unit;
  if (!isDefinition(node)) unit.wrap(node, ` (${unit.startBlock(block)},`, ")");
  unit.pass(node.start);
  visitIt();
  Object.assign(unit, { block, latest });
}

/**
 * Notes which entry of a module's table is used.
 * @param {Node} table
 * @param {Node} key
 * @param {Unit} unit
 */
function lookUp(table, key, unit) {
  if (table.type === "Super" || isInChain(table) || /Literal|Spread/.test(key.type)) return;
  const { index } = unit.addProbe("value", "a key");
  if (isMutating) return;
  unit.pipe(table, "open", index);
  unit.pipe(key, "entry", index);
}

/** @param {Node} node @param {Unit} unit */
function noteTable(node, unit) {
  if (!unit.outer && !isMutating) unit.pipe(node, "table", 0);
}

/** @param {Node} node @param {Unit} unit */
function isMachinery(node, unit) {
  const path = pathOf(node.callee).join(".");
  const isExport = /exports/.test(node.arguments[0]?.name ?? "") && !unit.outer;
  return MACHINERY.test(path) || (path === "Object.defineProperty" && isExport);
}

/** @param {Node} node @param {Unit} unit @param {Use} use */
function visitCall(node, unit, use) {
  const { callee } = node;
  const [first] = node.arguments;
  const method = (callee.type === "MemberExpression" && callee.property.name) || "";
  unit.callCount++;
  if (isMachinery(node, unit)) {
    const quiet = new Unit(unit.module, node, unit.symbol, undefined, unit.outer);
    const isDefining = pathOf(callee)[0] === "__name";
    if (isDefining) visit(first, unit, { name: node.arguments[1]?.value });
    else if (!/export|define/.test(pathOf(callee).join()))
      node.arguments.forEach((/** @type {Node} */ own) => visit(own, quiet));
    return;
  }
  if (node.type === "NewExpression") {
    if (first && /^(Map|Set)$/.test(callee.name)) noteTable(node, unit);
  } else {
    operators.call(node, unit, !use.isUnused);
    if (first && LOOKS_UP.test(method)) lookUp(callee.object, first, unit);
    if (node.optional && callee.type === "Identifier") operators.insist(callee, unit);
  }
  const stores = STORES.test(method);
  if (stores) unit.stores.add(pathOf(callee.object).join("."));
  visit(callee, unit, { isTarget: stores });
  for (const argument of node.arguments) {
    operators.lose(argument, unit, "the argument");
    visit(argument, unit, { name: use.name ?? (method && `<${method}>`) });
  }
}

/** @type {Record<string, (node: Node, unit: Unit, use: Use) => void>} */
const VISITORS = {
  ArrowFunctionExpression: (node, unit, { name }) => unit.module.define(node, unit, name ?? ""),
  FunctionExpression: (node, unit, { name }) => unit.module.define(node, unit, name ?? ""),
  ClassExpression: (node, unit, { name }) => unit.module.define(node, unit, name ?? ""),
  CallExpression: visitCall,
  NewExpression: visitCall,
  ImportExpression: (_, unit) => unit.callCount++,
  MetaProperty() {},
  ParenthesizedExpression: (node, unit, use) => visit(node.expression, unit, use),
  ChainExpression: (node, unit, use) => visit(node.expression, unit, use),

  Identifier(node, unit, use) {
    if (!use.isTarget) unit.reads.add(node.name);
  },

  /** A regular expression of a module's is run by many functions, and counts as one itself. */
  Literal(node, unit, { name }) {
    if (!node.regex) return operators.literal(node, unit);
    if (unit.outer || !unit.place) return operators.pattern(node, unit, -1);
    const place = { file: unit.place.file, line: unit.line };
    const own = new Unit(unit.module, node, name || "<pattern>", place, unit);
    own.addProbe("value", "the match");
    operators.pattern(node, own, own.block.index);
  },

  TemplateLiteral(node, unit) {
    operators.replace(node, unit, '""');
    for (const part of node.expressions) {
      operators.replace(part, unit, '""');
      visit(part, unit);
    }
  },

  TaggedTemplateExpression(node, unit) {
    unit.callCount++;
    for (const part of [node.tag, ...node.quasi.expressions]) visit(part, unit);
  },

  ArrayExpression(node, unit) {
    noteTable(node, unit);
    operators.replace(node, unit, node.elements.length ? "[]" : '["testkin"]');
    for (const element of childrenOf(node)) visit(element, unit);
  },

  ObjectExpression(node, unit, { name }) {
    noteTable(node, unit);
    if (node.properties.length) operators.replace(node, unit, "{}");
    for (const property of node.properties) visit(property, unit, { name });
  },

  Property(node, unit, use) {
    const key = node.computed ? "" : `${node.key.name ?? node.key.value}`;
    if (node.computed) visit(node.key, unit);
    if (!node.shorthand && !use.isTarget) operators.lose(node.value, unit, "the property's value");
    visit(node.value, unit, { ...use, name: [use.name, key].filter(Boolean).join(".") });
  },

  ObjectPattern(node, unit) {
    for (const part of node.properties) visit(part, unit, { isTarget: true });
  },

  AssignmentPattern(node, unit) {
    visit(node.left, unit, { isTarget: true });
    branch(node.right, unit, () => visit(node.right, unit, { name: node.left.name }));
  },

  MemberExpression(node, unit, { isTarget }) {
    if (node.optional) operators.insist(node.object, unit);
    if (node.computed && !isTarget) lookUp(node.object, node.property, unit);
    if (!isTarget) unit.reads.add(pathOf(node).join("."));
    visit(node.object, unit, { isTarget });
    if (node.computed) visit(node.property, unit);
  },

  AssignmentExpression(node, unit) {
    const { left, right, operator } = node;
    const name = pathOf(left).join(".");
    const visitRight = () =>
      visit(right, unit, { name: name.replace(/^(module\.)?exports\.?|^this\./, "") });
    unit.stores.add(name);
    visit(left, unit, { isTarget: !/^(\|\||\?\?)/.test(operator) });
    if (/^(&&|\|\||\?\?)=$/.test(operator)) return branch(right, unit, visitRight);
    if (/^[-+]=$/.test(operator))
      operators.negate(right, unit, `the operand @ of ${operator} is negated`);
    visitRight();
  },

  UnaryExpression(node, unit, use) {
    if (node.operator === "!" && !use.isForced) operators.force(node, unit);
    if (node.operator === "!" && /Identifier|Member|Chain/.test(node.argument.type)) {
      unit.observe(node.argument, "a condition");
    }
    if (node.operator === "-") operators.negate(node, unit, "@ loses its sign");
    if (node.operator === "void" && node.argument.type === "Literal") return;
    visit(node.argument, unit, { isForced: node.operator === "!" });
  },

  BinaryExpression(node, unit, use) {
    const isComparison = COMPARISON.test(node.operator);
    const isTest = isComparison || /^in/.test(node.operator);
    if (isTest && !use.isForced) operators.force(node, unit);
    operators.binary(node, unit);
    const probe = isComparison && unit.addProbe("comparison");
    if (probe && unit.place && !isMutating) {
      const { probes, edits } = unit.module;
      unit.wrap(node, ` (${probes}.compare(${probe.index},(`, `))${node.operator}${probes}.right)`);
      edits.replace(node.left.end, node.right.start, "),(");
    }
    visit(node.left, unit);
    visit(node.right, unit);
  },

  LogicalExpression(node, unit, use) {
    if (node.operator === "??") {
      operators.lose(node.left, unit, "the operand");
      unit.observe(node.left, "the left operand");
      visit(node.left, unit);
    } else condition(node.left, unit);
    branch(node.right, unit, () => {
      if (use.isForced) return condition(node.right, unit);
      operators.lose(node.right, unit, "the operand");
      visit(node.right, unit, { name: use.name });
    });
  },

  ConditionalExpression(node, unit, { name }) {
    condition(node.test, unit);
    for (const arm of [node.consequent, node.alternate]) {
      branch(arm, unit, () => visit(arm, unit, { name }));
    }
  },

  SequenceExpression(node, unit, use) {
    for (const part of node.expressions.slice(0, -1)) {
      if (part.type !== "Literal") visit(part, unit, { isUnused: true });
    }
    visit(node.expressions.at(-1), unit, use);
  },
};

/** @param {Node} node @param {Unit} unit @param {Use} [use] */
function visit(node, unit, use = {}) {
  unit.pass(node.start);
  if (/^(Await|Yield)/.test(node.type)) unit.callCount++;
  if (Object.hasOwn(VISITORS, node.type)) VISITORS[node.type](node, unit, use);
  else for (const child of childrenOf(node)) visit(child, unit, { isUnused: use.isUnused });
}

module.exports = { condition, visit };
