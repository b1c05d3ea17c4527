// The mutation operators. Each wraps an expression in a call of verify/switches.js.
"use strict";

const { variantsOf } = require("./patterns.js");
const { bare, isDefinition, isInChain } = require("./syntax.js");

/** @typedef {import("./syntax.js").Node} Node */
/** @typedef {import("./unit.js").Unit} Unit */

/** @param {string} text such as "a:b c:d" @returns {[string, string][]} */
function pairs(text) {
  return text.split(" ").map((pair) => /** @type {[string, string]} */ (pair.split(":")));
}

const OTHER_OPERATOR = new Map(
  pairs(
    "<:<= <=:< >:>= >=:> ==:=== !=:!== +:- -:+ *:/ /:* %:* **:* &:| |:& ^:| <<:>> >>:<< >>>:<<",
  ),
);
const SIBLINGS = pairs(
  "startsWith:endsWith some:every min:max floor:ceil toLowerCase:toUpperCase trimStart:trimEnd " +
    "toLocaleLowerCase:toLocaleUpperCase padStart:padEnd indexOf:lastIndexOf find:findLast " +
    "push:unshift pop:shift",
);
/** Strings and arrays give themselves as their valueOf(), which so stands for no call at all. */
const OTHER_METHOD = new Map([
  ...SIBLINGS,
  ...SIBLINGS.map(([first, second]) => /** @type {[string, string]} */ ([second, first])),
  ...pairs("round:floor trunc:round replaceAll:replace"),
  ..."trim slice substring substr charAt filter sort reverse replace concat flat map normalize"
    .split(" ")
    .map((name) => /** @type {[string, string]} */ ([name, "valueOf"])),
]);

/** @param {Node} node @param {Unit} unit @param {string} code @param {string} [words] */
function replace(node, unit, code, words = `@ becomes ${code}`) {
  const mutant = isDefinition(node) ? undefined : unit.addMutants(node, words);
  if (mutant !== undefined) unit.pipe(node, "replace", mutant, `,${code}`);
}

/**
 * For a value that is handed on. A literal has mutants of its own.
 * @param {Node} node
 * @param {Unit} unit
 * @param {string} role
 */
function lose(node, unit, role) {
  if (/Literal|Spread/.test(bare(node).type)) return;
  replace(node, unit, "void 0", `${role} @ becomes undefined`);
}

/** @param {Node} node @param {Unit} unit */
function force(node, unit) {
  if (isDefinition(node) || bare(node).type === "Literal") return;
  const mutant = unit.addMutants(node, "@ becomes true", "@ becomes false");
  if (mutant !== undefined) unit.pipe(node, "force", mutant);
}

/** @param {Node} node @param {Unit} unit @param {string} words */
function negate(node, unit, words) {
  const mutant = unit.addMutants(node, words);
  if (mutant !== undefined) unit.pipe(node, "negate", mutant);
}

/** @param {Node} node @param {Unit} unit */
function literal(node, unit) {
  const { value } = node;
  if (typeof value === "string") replace(node, unit, value ? '""' : '"testkin"');
  else if (typeof value === "boolean") replace(node, unit, `${!value}`);
  else if (typeof value === "bigint") replace(node, unit, `${value + 1n}n`);
  else if (typeof value === "number" && value + 1 !== value) {
    replace(node, unit, `${value + 1}`);
    replace(node, unit, `${value - 1}`);
  }
}

/** @param {Node} node @param {Unit} unit @param {number} block to count at each use, or -1 */
function pattern(node, unit, block) {
  const variants = variantsOf(node.regex);
  const mutant = unit.addMutants(node, ...variants.map(([, , words]) => words));
  const sources = mutant === undefined ? [] : variants.map(([source, flags]) => [source, flags]);
  const more = mutant === undefined ? "" : `,${mutant},${JSON.stringify(JSON.stringify(sources))}`;
  if (more || block >= 0) unit.pipe(node, "pattern", block, more);
}

/**
 * The operation itself stays in the user's code, and so throws that realm's errors.
 * @param {Node} node
 * @param {Unit} unit
 */
function binary(node, unit) {
  const other = OTHER_OPERATOR.get(node.operator);
  const mutant = other && unit.addMutants(node, `in @, ${node.operator} becomes ${other}`);
  if (typeof mutant !== "number") return;
  const { probes, edits } = unit.module;
  const operation = (/** @type {string} */ sign) => `${probes}.left ${sign} ${probes}.right`;
  const start = ` (${probes}.swaps(${mutant},"${node.operator}",(`;
  unit.wrap(node, start, `))?${operation(`${other}`)}:${operation(node.operator)})`);
  edits.replace(node.left.end, node.right.start, "),(");
}

/** @param {Node} node @param {Unit} unit @param {boolean} isUsed whether its result is */
function call(node, unit, isUsed) {
  const { callee } = node;
  const name = callee.computed ? "" : callee.property?.name;
  const other = callee.property?.type === "Identifier" && OTHER_METHOD.get(name);
  if (other) {
    const words = `in @, ${name}() ${other === "valueOf" ? "is left out" : `becomes ${other}()`}`;
    const mutant = unit.addMutants(node, words);
    if (mutant === undefined) return;
    const choice = unit.call("replace", mutant, `"${name}"`, `"${other}"`);
    unit.module.edits.replace(
      callee.object.end,
      callee.end,
      `${callee.optional ? "?." : ""}[${choice}]`,
    );
    return;
  }
  const [argument] = node.arguments;
  if (!isUsed || node.arguments.length !== 1 || isInChain(node) || callee.type === "Super") return;
  if (isDefinition(argument) || /Literal|Spread/.test(argument.type)) return;
  const mutant = unit.addMutants(node, "@ gives its argument");
  if (mutant === undefined) return;
  unit.pipe(node, "recall", mutant);
  unit.pipe(argument, "remember", mutant);
}

/**
 * For what stands before ?.
 * @param {Node} node
 * @param {Unit} unit
 */
function insist(node, unit) {
  const mutant = unit.addMutants(node, "?. after @ becomes a plain access");
  if (mutant !== undefined) unit.pipe(node, "insist", mutant);
}

/**
 * Returns the condition under which a statement runs, if any.
 * @param {Node} node
 * @param {Unit} unit
 * @param {string} words
 */
function guard(node, unit, words) {
  const mutant = unit.addMutants(node, words);
  return mutant === undefined ? "" : unit.call("keeps", mutant);
}

module.exports = { binary, call, force, guard, insist, literal, lose, negate, pattern, replace };
