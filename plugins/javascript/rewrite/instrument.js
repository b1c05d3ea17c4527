// Rewrites a module, after the project's own compiler has had it:
//
//   function half(n) { $t().block(1); $t().value(2, n); return $t().value(3, n / 2); }
//
// $t is declared at the module's end, and gives its probes. Declarations are hoisted, so that a
// function can be called before its module has run, as in a cycle of imports.
"use strict";

const { relative } = require("node:path");
const { placeOf } = require("../scope.js");
const settings = require("../settings.js");
const { Edits } = require("./edits.js");
const { visit } = require("./expressions.js");
const operators = require("./operators.js");
const { Origins } = require("./origins.js");
const { result, statements } = require("./statements.js");
const { isDefinition, namesIn, parse } = require("./syntax.js");
const { Unit } = require("./unit.js");

/** @typedef {import("./syntax.js").Node} Node */
/** @typedef {import("./unit.js").Module} Module */

/** @param {Module} module @param {number[]} offsets */
function findPlace({ origins }, offsets) {
  const place = offsets.map((offset) => origins.at(offset)).find(Boolean);
  return place && placeOf(place.file).isRecorded ? place : undefined;
}

/** @param {Unit} outer @param {string} name */
function symbolWithin(outer, name) {
  return outer.outer ? `${outer.symbol}.${name}` : name;
}

/**
 * Just after its directives.
 * @param {Node[]} body
 * @param {number} otherwise
 */
function startOf(body, otherwise) {
  return body.findLast((node) => node.directive)?.end ?? otherwise;
}

/** @param {Node} node @param {Unit} outer @param {string} name */
function defineFunction(node, outer, name) {
  const { module } = outer;
  const { body } = node;
  const parts = body.type === "BlockStatement" ? body.body : undefined;
  const place = findPlace(module, [node.start, body.start, parts?.[0]?.start ?? body.start]);
  const unit = new Unit(module, node, symbolWithin(outer, name || "<anonymous>"), place, outer);
  const entry = [unit.call("block", unit.block.index)];
  for (const parameter of node.params.flatMap(namesIn)) {
    const { index } = unit.addProbe("value", parameter);
    unit.locals.add(parameter);
    if (!settings.isMutating) entry.push(unit.call("value", index, parameter));
  }
  for (const parameter of node.params) visit(parameter, unit, { isTarget: true });
  if (!parts) {
    unit.wrap(body, ` (${entry.join(",")},`, ")");
    result(body, unit);
    return;
  }
  const guard = parts.length > 1 && operators.guard(body, unit, "the function does nothing");
  const code = `;${entry.join(",")};${guard ? `if(!${guard})return;` : ""}`;
  if (place) module.edits.insert(startOf(parts, body.start + 1), code);
  unit.pass(body.end - 1);
  statements(parts, unit);
}

/**
 * A field of an instance is computed for each one, like a function.
 * @param {Node} node
 * @param {Unit} outer
 * @param {string} name
 */
function defineField(node, outer, name) {
  const place = findPlace(outer.module, [node.start]);
  const unit = new Unit(outer.module, node, symbolWithin(outer, name), place, outer);
  unit.wrap(node, ` (${unit.call("block", unit.block.index)},`, ")");
  visit(node, unit);
}

/** @param {Node} node @param {Unit} outer @param {string} name */
function defineClass(node, outer, name) {
  if (node.superClass) visit(node.superClass, outer);
  for (const member of node.body.body) {
    if (member.type === "StaticBlock") statements(member.body, outer);
    if (member.computed) visit(member.key, outer);
    if (!member.value) continue;
    const key = member.computed ? "<computed>" : (member.key.name ?? member.key.value);
    const own = `${name || "<class>"}.${member.kind === "set" ? "set " : ""}${key}`;
    if (isDefinition(member.value) || member.static) visit(member.value, outer, { name: own });
    else defineField(member.value, outer, own);
  }
}

/** @param {Node} node @param {Unit} outer @param {string} name */
function define(node, outer, name) {
  const own = node.id?.name ?? name;
  (node.type.startsWith("Class") ? defineClass : defineFunction)(node, outer, own);
}

/**
 * The descriptions that testkin reads, one for each source file.
 * @param {Unit[]} units
 */
function describe(units) {
  /** @type {Map<string, object[]>} */
  const files = new Map();
  const ids = units.map((unit) => {
    const { path } = placeOf(unit.place?.file ?? "");
    const description = unit.describe(relative(settings.root, path));
    if (!files.has(path)) files.set(path, []);
    files.get(path)?.push(description);
    return description.id;
  });
  return { ids, descriptions: Array.from(files, ([file, functions]) => ({ file, functions })) };
}

/**
 * Throws if the code cannot be parsed or placed.
 * @param {string} text
 * @param {string} path
 * @param {string} key
 */
function instrument(text, path, key) {
  const program = parse(text);
  const name = `$testkin_${key}`;
  /** @type {Module} */
  const module = {
    edits: new Edits(text),
    origins: new Origins(text, path),
    probes: `${name}()`,
    units: [],
    probeTable: [],
    mutantTable: [],
    symbols: new Map(),
    define,
  };
  if (!module.origins.areKnown) throw new Error("it has no source map");
  const parts = program.body.filter((/** @type {Node} */ node) => !node.directive);
  if (parts.length > 0) {
    const starts = parts.map((/** @type {Node} */ node) => node.start);
    const unit = new Unit(module, program, "<module>", findPlace(module, starts));
    const entry = unit.place ? `${unit.call("block", unit.block.index)};` : "";
    module.edits.wrap(
      { start: parts[0].start, end: parts.at(-1).end },
      `;${unit.call("enter")};${entry}`,
      `;${unit.call("leave")};var ${name}_;` +
        `function ${name}(){return ${name}_||(${name}_=${settings.GLOBAL}("${key}",${name}))}`,
    );
    statements(parts, unit);
  }
  const { ids, descriptions } = describe(module.units);
  const tables = {
    ids,
    keepers: module.units.flatMap((unit) =>
      unit.outer && unit.mayKeepResults() ? [unit.number] : [],
    ),
    probes: module.probeTable,
    mutants: settings.isMutating ? module.mutantTable : [],
  };
  return { ...module.edits.apply(), tables, descriptions };
}

module.exports = { instrument };
