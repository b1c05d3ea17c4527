import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { format, parse } from "./duration.js";

describe("parse", () => {
  it("reads hours and minutes", () => assert.equal(parse("2h 30m"), 9000));
  it("reads something", () => assert.ok(parse("2h 30m") > 0));
  it("reads seconds", () => assert.equal(parse("45s"), 45));
  it("ignores spaces around", () => assert.equal(parse(" 45s "), 45));
  it("refuses other units", () => assert.throws(() => parse("2d"), /"2d" is no duration/));
});

describe("format", () => {
  it("writes each unit", () => assert.equal(format(3723), "1h 2m 3s"));
  it("writes all three units", () => assert.equal(format(3723), "1h 2m 3s"));
  it("writes a whole minute", () => assert.equal(format(60), "1m"));
  it("writes nothing as 0s", () => assert.equal(format(0), "0s"));
});
