// Divides statements into blocks, and puts probes and mutants into them.
"use strict";

const { isMutating } = require("../settings.js");
const { condition, visit } = require("./expressions.js");
const operators = require("./operators.js");
const { isDefinition, namesIn } = require("./syntax.js");

/** @typedef {import("./syntax.js").Node} Node */
/** @typedef {import("./unit.js").Unit} Unit */
/** @typedef {import("./unit.js").Probe} Probe */

const BRANCHES = /^(If|For|While|DoWhile|Switch|Try|Labeled|Block|With)/;
const REMOVABLE = /^(Expression|Throw|Break|Continue|Return)Statement/;
const OWN_TESTS = /^(import\.meta|__vite_ssr_import_meta__)\.vitest\b|^__vitest_worker__/;

/**
 * Returns its first block.
 * @param {Node} node
 * @param {Unit} unit
 * @param {Probe} origin
 * @param {() => string} [ending]
 */
function arm(node, unit, origin, ending = () => "") {
  const parts = node.type === "BlockStatement" ? node.body : [node];
  const count = unit.startBlock(origin);
  const { block } = unit;
  const guard = parts.length > 1 && operators.guard(node, unit, "the block @ is left out");
  const closing = unit.wrap(node, `{${count};${guard ? `if(${guard})` : ""}{`, "}}");
  unit.pass(node.start);
  statements(parts, unit);
  closing.text += ending();
  return block;
}

/** @param {Node} node @param {Unit} unit */
function result(node, unit) {
  const { block, latest, callCount } = unit;
  unit.pass(node.start);
  operators.lose(node, unit, "the result");
  const probe = isDefinition(node) ? undefined : unit.observe(node, "the result");
  visit(node, unit);
  if (probe && unit.callCount > callCount) unit.mayLeave(latest, block, [probe]);
}

/** @param {Node} node @param {Unit} unit */
function loop(node, unit) {
  for (const part of [node.init, node.left, node.right]) {
    if (part?.type === "VariableDeclaration") VISITORS.VariableDeclaration(part, unit);
    else if (part) visit(part, unit, { isTarget: part === node.left });
  }
  const { block } = unit;
  if (node.test) condition(node.test, unit);
  if (node.update) visit(node.update, unit, { isUnused: true });
  arm(node.body, unit, block);
}

/** @param {Node} node @param {Unit} unit */
function exported({ declaration }, unit) {
  if (declaration?.type.endsWith("Declaration")) VISITORS[declaration.type](declaration, unit);
  else if (declaration) visit(declaration, unit, { name: "default" });
}

/** @type {Record<string, (node: Node, unit: Unit) => void>} */
const VISITORS = {
  FunctionDeclaration: (node, unit) => unit.module.define(node, unit, "default"),
  ClassDeclaration: (node, unit) => unit.module.define(node, unit, "default"),
  ExportNamedDeclaration: exported,
  ExportDefaultDeclaration: exported,
  ExpressionStatement: (node, unit) => visit(node.expression, unit, { isUnused: true }),
  ThrowStatement: (node, unit) => visit(node.argument, unit),
  ReturnStatement: (node, unit) => node.argument && result(node.argument, unit),
  BlockStatement: (node, unit) => statements(node.body, unit),
  LabeledStatement: (node, unit) => VISITORS[node.body.type]?.(node.body, unit),
  ForStatement: loop,
  ForInStatement: loop,
  ForOfStatement: loop,
  WhileStatement: loop,
  DoWhileStatement: loop,

  VariableDeclaration(node, unit) {
    for (const { id, init } of node.declarations) {
      for (const name of namesIn(id)) unit.locals.add(name);
      visit(id, unit, { isTarget: true });
      if (init) visit(init, unit, { name: id.name });
    }
  },

  IfStatement(node, unit) {
    if (OWN_TESTS.test(unit.module.edits.text.slice(node.test.start, node.test.end))) return;
    const { block, latest, callCount } = unit;
    condition(node.test, unit);
    const hasCall = unit.callCount > callCount;
    const { line } = unit;
    const addElse = () => {
      const count = unit.startBlock(block);
      unit.block.lines.add(line);
      return `else{${count}}`;
    };
    const first = arm(node.consequent, unit, block, node.alternate ? undefined : addElse);
    const second = node.alternate ? arm(node.alternate, unit, block) : unit.block;
    unit.line = line;
    if (hasCall) unit.mayLeave(latest, block, [first, second]);
  },

  SwitchStatement(node, unit) {
    const { block } = unit;
    unit.observe(node.discriminant, "the subject of a switch");
    visit(node.discriminant, unit);
    for (const { test, consequent, start, end } of node.cases) {
      unit.block = block;
      if (test) visit(test, unit);
      const count = unit.startBlock(block);
      if (unit.place) unit.module.edits.insert(consequent[0]?.start ?? end, ` ${count};`);
      unit.pass(start);
      statements(consequent, unit);
    }
  },

  TryStatement(node, unit) {
    const { block } = unit;
    for (const name of namesIn(node.handler?.param)) unit.locals.add(name);
    for (const part of [node.block, node.handler?.body, node.finalizer]) {
      if (part) arm(part, unit, block);
    }
  },

  WithStatement(node, unit) {
    visit(node.object, unit);
    arm(node.body, unit, unit.block);
  },
};

/** @param {Node[]} nodes @param {Unit} unit */
function statements(nodes, unit) {
  /** The block that led to a statement with branches, just before. @type {Probe | undefined} */
  let fork;
  for (const node of nodes.filter((own) => !own.directive && own.type !== "EmptyStatement")) {
    const count = fork ? unit.startBlock(fork) : "";
    const { block, latest, callCount } = unit;
    unit.pass(node.start);
    const mayGo = REMOVABLE.test(node.type) && !(node.argument && nodes === unit.node.body?.body);
    const guard = mayGo && operators.guard(node, unit, "@ is left out");
    // Without the semicolon, a parenthesis of ours could continue the statement before.
    const closing = unit.wrap(node, `;${count};${guard ? `if(${guard}){` : ""}`, guard ? "}" : "");
    VISITORS[node.type]?.(node, unit);
    fork = BRANCHES.test(node.type) ? block : undefined;
    const goesOn = /^(Expression|Variable)/.test(node.type);
    if (!goesOn || unit.callCount === callCount || !unit.outer) continue;
    unit.latest = unit.addProbe("mark");
    unit.mayLeave(latest, block, [unit.latest]);
    if (!isMutating) closing.text += `;${unit.call("block", unit.latest.index)};`;
  }
}

module.exports = { result, statements };
