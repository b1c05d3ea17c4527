// Code that a careless rewriting would change. Each case has what it must give.
function sloppyEnds(list) {
  let total = 0
  const table = { a: 1 }
  table[list[0]] = 2
  total < 1 ? total++ : total--
  if (total) total += 1
  else return
  for (const key in table) if (key) continue; else break
  do total++; while (total < 4)
  return"total " + total
}
function labels() {
  const seen = [];
  outer: for (let row = 0; row < 3; row++) {
    for (let column = 0; ; column++) {
      if (column > row) continue outer;
      if (row === 2) break outer;
      seen.push([row, column]);
    }
  }
  done: {
    if (seen.length) break done;
    seen.push("never");
  }
  return seen;
}
function fall(value) {
  let text = "";
  switch (value) {
    case 1:
    case 2: text += "low";
    default: { text += "any"; break; }
    case 3:
  }
  return text;
}
function hoisted() {
  const result = [early(), typeof later, typeof nowhere];
  function early() { return 1; }
  var later = 2;
  return [...result, later];
}
function ends() {
  const steps = [];
  try {
    try {
      throw new Error("inner");
    } finally {
      steps.push("finally");
    }
  } catch ({ message }) {
    steps.push(message);
  }
  return steps;
}
class Base {
  static count = 0;
  static { this.count++; }
  #secret = 1 + 1;
  handler = () => this.#secret;
  constructor(size = 3) { this.size = size; }
  static has(value) { return #secret in value; }
  *[Symbol.iterator]() { yield* [this.size, yield 0]; }
}
class Derived extends Base {
  constructor() { const size = 4; super(size); this.isNew = new.target === Derived; }
  ["to" + "JSON"]() { return super[Symbol.iterator].name; }
}
const WORD = /\w+/g;
const COMMA = /\s*,/;
const makers = { point: function () { this.x = 1; } };
const cases = {
  "no semicolons": [() => sloppyEnds(["b"]), "total 4"],
  labels: [labels, [[0, 0], [1, 0], [1, 1]]],
  "fall through": [() => [1, 3, 4].map(fall), ["lowany", "", "any"]],
  hoisting: [hoisted, [1, "undefined", "undefined", 2]],
  handlers: [ends, ["finally", "inner"]],
  classes: [() => [[...new Base()], new Base().handler(), Base.has({}), Base.count], [[0, 3, null], 2, false, 1]],
  "derived classes": [() => [new Derived(), new Derived().isNew], ["[Symbol.iterator]", true]],
  "optional chains": [
    (none, key = "a", own = { a: { size: 2, get() { return this.size; } } }) => [
      none?.a.b(1).c[key].trim(), none?.(1), own?.[key].get(), own.a.get?.(), delete own?.[key], own,
    ],
    [null, null, 2, 2, true, {}],
  ],
  "names of functions": [
    () => {
      let first; const { second = () => {} } = {}; first ??= () => {};
      const third = (class {});
      return [first.name, second.name, third.name, { fourth: () => {} }.fourth.name];
    },
    ["first", "second", "third", "fourth"],
  ],
  "order of operands": [
    () => {
      const order = [];
      const own = (name) => (order.push(name), { valueOf: () => order.push(`${name}!`) });
      return [own("a") < own("b"), own("c") + own("d"), order];
    },
    [true, 15, ["a", "b", "a!", "b!", "c", "d", "c!", "d!"]],
  ],
  "no getter or trap is run": [
    () => {
      let count = 0;
      const proxy = new Proxy({}, new Proxy({}, { get: () => void count++ }));
      const pass = (value) => value;
      pass(proxy) === pass({ get constructor() { return count++; } });
      return count;
    },
    0,
  ],
  "errors of its realm": [
    () => { try { return 1n + Number("1"); } catch (error) { return error instanceof TypeError; } },
    true,
  ],
  "new and sequences": [(key = "point") => (0, [new makers[key](), (1, -(2 ** 2)), 1..toFixed(1)]), [{ x: 1 }, -4, "1.0"]],
  patterns: [
    () => ["a b".match(WORD), "a ,b".split(COMMA), [..."a b".matchAll(WORD)].length, WORD.exec("x y")[0], WORD.lastIndex, WORD.test(""), Object.keys(WORD)],
    [["a", "b"], ["a", "b"], 2, "x", 1, false, []],
  ],
  templates: [() => [String.raw`\n${1 + 1}`, `a${`b${1}`}
c`], ["\\n2", "ab1\nc"]],
  awaiting: [
    async () => {
      const values = [];
      for await (const own of [Promise.resolve(1), 2]) values.push((await own) > (await 1));
      return values;
    },
    [false, true],
  ],
  destructuring: [
    (list = [1, 2, 3]) => {
      const own = {};
      [own.a, , own["b"] = 5] = list;
      ({ length: own.c } = list);
      return { own, list: [, ...list].length };
    },
    { own: { a: 1, b: 3, c: 3 }, list: 4 },
  ],
  "text of a function": [() => String((a) => a < 2 || a).replaceAll(/[\s()]/g, ""), "a=>a<2||a"],
};
