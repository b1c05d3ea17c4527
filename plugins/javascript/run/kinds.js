// The kind of a value, as a small number: its type, and then a shape with its flags. See
// src/backends/plugin/wire/log.h. Nothing here may run any of the project's code.
"use strict";

const { isMap, isProxy, isSet } = require("node:util").types;
const { idOf } = require("../files.js");
const log = require("./log.js");

const { getOwnPropertyDescriptor, getPrototypeOf } = Object;
const { isArray } = Array;
const { isInteger } = Number;
const mapSize = /** @type {() => number} */ (getOwnPropertyDescriptor(Map.prototype, "size")?.get);
const setSize = /** @type {() => number} */ (getOwnPropertyDescriptor(Set.prototype, "size")?.get);

const [FALSE, TRUE, ZERO, ONE, BITS_8, BITS_32, BITS_53, HUGE, INFINITE, NAN] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
];
const [EMPTY, SINGLE, SEVERAL, LETTER, DIGIT] = [11, 12, 13, 14, 15];
const [NEGATIVE, BLANK, NOT_ASCII, NOT_PRINTABLE] = [32, 64, 128, 256];
const SHAPE_BITS = 9;
const CHARACTERS_LOOKED_AT = 64;

/** @type {string[]} */
const names = [];
/** @type {Map<string, number>} */
const types = new Map();
/** @type {WeakMap<object, number>} */
const classes = new WeakMap();
/** @type {number[]} */
const ids = [];

/** @param {string} name */
function typeNamed(name) {
  let type = types.get(name);
  if (type === undefined) types.set(name, (type = names.push(name) << SHAPE_BITS));
  return type;
}

const [
  UNDEFINED,
  NULL,
  BOOLEAN,
  INTEGER,
  FRACTION,
  BIGINT,
  STRING,
  SYMBOL,
  FUNCTION,
  ARRAY,
  PROXY,
  OBJECT,
  BARE,
] =
  "undefined,null,boolean,integer,number,bigint,string,symbol,function,Array,Proxy,Object,an object without a prototype"
    .split(",")
    .map(typeNamed);

/** @param {number} number */
function shapeOfNumber(number) {
  if (number !== number) return NAN;
  const sign = number < 0 || 1 / number < 0 ? NEGATIVE : 0;
  const size = sign ? -number : number;
  if (size < 2) return sign | (size === 0 ? ZERO : size === 1 ? ONE : 0);
  if (size < 2 ** 32) return sign | (size < 256 ? BITS_8 : BITS_32);
  return sign | (size < 2 ** 53 ? BITS_53 : size < Infinity ? HUGE : INFINITE);
}

/** @param {number} size */
function shapeOfSize(size) {
  return size === 0 ? EMPTY : size === 1 ? SINGLE : SEVERAL;
}

/** @param {string} text */
function shapeOfText(text) {
  let flags = text ? BLANK : 0;
  let code = 0;
  for (let index = 0; index < text.length && index < CHARACTERS_LOOKED_AT; index++) {
    code = text.charCodeAt(index);
    if (code > 32) flags &= ~BLANK;
    if (code > 127) flags |= NOT_ASCII;
    else if (code < 32) flags |= NOT_PRINTABLE;
  }
  if (text.length === 1 && code >= 48 && code <= 57) return DIGIT;
  if (text.length === 1 && (code | 32) >= 97 && (code | 32) <= 122) return LETTER;
  return flags | shapeOfSize(text.length);
}

/** @param {object | null} prototype @returns {number} */
function classOf(prototype) {
  if (!prototype) return BARE;
  let type = classes.get(prototype);
  if (type) return type;
  if (isProxy(prototype)) return PROXY;
  const made = getOwnPropertyDescriptor(prototype, "constructor")?.value;
  const name =
    typeof made === "function" && !isProxy(made) && getOwnPropertyDescriptor(made, "name")?.value;
  type = name && typeof name === "string" ? typeNamed(name) : classOf(getPrototypeOf(prototype));
  classes.set(prototype, type);
  return type;
}

/** @param {object} value @param {boolean} mayCountKeys which takes long for a large object */
function kindOfObject(value, mayCountKeys) {
  if (isProxy(value)) return PROXY;
  if (isArray(value)) return ARRAY | shapeOfSize(value.length);
  const type = classOf(getPrototypeOf(value));
  if (type !== OBJECT) {
    const size = isMap(value) ? mapSize : isSet(value) ? setSize : undefined;
    return size ? type | shapeOfSize(size.call(value)) : type;
  }
  let size = 0;
  // eslint-disable-next-line no-unused-vars
  if (mayCountKeys) for (const _ in value) if (++size > 1) break;
  return mayCountKeys ? type | shapeOfSize(size) : 0;
}

/**
 * It is 0 if it is not known.
 * @param {any} value
 * @param {boolean} mayCountKeys
 */
function kindOf(value, mayCountKeys) {
  switch (typeof value) {
    case "number":
      return (isInteger(value) ? INTEGER : FRACTION) | shapeOfNumber(value);
    case "string":
      return STRING | shapeOfText(value);
    case "object":
      return value === null ? NULL : kindOfObject(value, mayCountKeys);
    case "boolean":
      return BOOLEAN | (value ? TRUE : FALSE);
    case "function":
      return FUNCTION;
    case "bigint":
      return BIGINT | shapeOfNumber(Number(value));
    default:
      return value === undefined ? UNDEFINED : SYMBOL;
  }
}

/**
 * As the log spells it, which is first told the type's name.
 * @param {number} kind
 */
function detailOf(kind) {
  const number = kind >> SHAPE_BITS;
  const name = names[number - 1];
  const id = (ids[number] ??= idOf(name));
  if (log.isNews(id)) log.tell({ type: id, name });
  return id * 2 ** SHAPE_BITS + (kind % 2 ** SHAPE_BITS);
}

module.exports = { detailOf, kindOf, typeNamed };
