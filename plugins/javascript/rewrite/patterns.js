// The mutants of a regular expression.
"use strict";

const TOKEN =
  /\\[pPu]\{[^}]*\}|\\.|\[(?:\\.|[^\]\\])*\]|\(\?<?[=!]|\(\?(?::|<\w+>)|(?:[*+?]|\{\d+,?\d*\})\??|./gs;
const MOST_VARIANTS = 200;

/** @param {string} letter */
function otherCase(letter) {
  return letter === letter.toLowerCase() ? letter.toUpperCase() : letter.toLowerCase();
}

/**
 * What may stand in a token's place.
 * @param {string} token
 * @returns {string[]}
 */
function changesOf(token) {
  if (/^([$^]|\\b)$/.test(token)) return [""];
  if (/^\\[dswp]/i.test(token)) return [`\\${otherCase(token[1])}${token.slice(2)}`];
  if (/^\(\?<?[=!]/.test(token)) return [token.slice(0, -1) + (token.endsWith("=") ? "!" : "=")];
  if (/^([*+?]|\{\d)/.test(token))
    return token === "*" ? ["", "+"] : token === "+" ? ["", "*"] : [""];
  if (token === "|") return ["(?!)|", "|(?!)"];
  if (!token.startsWith("[")) return [];
  const classes = Array.from(token.matchAll(/\\./g), ({ 0: own, index }) =>
    changesOf(own).map((change) => token.slice(0, index) + change + token.slice(index + 2)),
  );
  return [token[1] === "^" ? `[${token.slice(2)}` : `[^${token.slice(1)}`, ...classes.flat()];
}

/** @param {[string, string, string]} variant */
function isValid([source, flags]) {
  try {
    return Boolean(new RegExp(source, flags));
  } catch {
    return false;
  }
}

/**
 * @param {{pattern: string, flags: string}} regex
 * @returns {[source: string, flags: string, words: string][]}
 */
function variantsOf({ pattern, flags }) {
  /** @type {[string, string, string][]} */
  const variants = [];
  for (const flag of flags.match(/[ims]/g) ?? []) {
    variants.push([pattern, flags.replace(flag, ""), `the flag ${flag} of @ is left out`]);
  }
  for (const { 0: token, index } of pattern.matchAll(TOKEN)) {
    for (const change of variants.length < MOST_VARIANTS ? changesOf(token) : []) {
      const source = pattern.slice(0, index) + change + pattern.slice(index + token.length);
      const words = change ? `becomes ${change}` : "is left out";
      variants.push([source, flags, `in @, ${token} at ${index + 1} ${words}`]);
    }
  }
  return variants.filter(isValid);
}

module.exports = { variantsOf };
