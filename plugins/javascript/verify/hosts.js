// The server's side of a bench: the runner's process, and the pipes to it.
"use strict";

const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const { closeSync, mkdtempSync, openSync, rmSync, writeFileSync } = require("node:fs");
const { Socket } = require("node:net");
const { resolve } = require("node:path");
const { createInterface } = require("node:readline");
const { digest, read } = require("../files.js");
const { FileRun } = require("../runners/file_run.js");
const settings = require("../settings.js");

/**
 * @typedef {{runner: string, file: string, command: string, project?: string, environment?: string,
 *   imports: boolean}} Address
 */
/**
 * @typedef {{test: string, address: Address, isFresh: boolean, mutant?: string, mostSteps?: number,
 *   wantsNotes?: boolean}} Order
 */
/**
 * @typedef {{end: string, cause?: string, steps?: number, canRepeat?: boolean, bytes?: number,
 *   seconds?: number, functions?: number[], hits?: Record<string, number>}} Report
 */

const MOST_SECONDS_TO_START = 120;
/** Runners leak with each file that they load. A process may double, or else grow by this much. */
const SPARE_BYTES = 200 << 20;

class Host {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  child;
  /** Takes the next report. @type {(report: Report) => void} */
  settle = () => {};
  /** What its bench was started for; empty if it has none. */
  family = "";
  firstBytes = 0;
  isWorn = false;
  secondsToStart = 0;
  /** Whether its test is loaded, and waits to be repeated. */
  canRepeat = false;

  /** @param {Address} address */
  constructor({ command }) {
    this.command = command;
    this.launch = JSON.parse(read(`${settings.cache}/command-${digest(command)}`) ?? "null");
  }

  async start() {
    const { program, words, folder, environment, vitest, options } = this.launch;
    const pipes = mkdtempSync(`${settings.cache}/bench-`);
    execFileSync("mkfifo", ["orders", "reports"], { cwd: pipes });
    const orders = (this.orders = openSync(`${pipes}/orders`, "r+"));
    const input = new Socket({ fd: openSync(`${pipes}/reports`, "r+"), writable: false });
    createInterface({ input }).on("line", (line) => this.settle(JSON.parse(line)));
    const errors = openSync(`${pipes}/errors`, "w");
    const own = vitest ? [require.resolve("./vitest_host.js"), vitest, ...options] : [];
    const child = (this.child = spawn(program, [...words, ...own], {
      cwd: folder,
      env: { ...environment, TESTKIN_BENCH: pipes, TMPDIR: settings.cache },
      stdio: vitest ? ["ignore", "ignore", errors, "ipc"] : ["ignore", "ignore", errors],
      detached: true,
    }));
    const lose = () => {
      const cause = (read(`${pipes}/errors`) ?? "").match(/.*Error.*/)?.[0] ?? "its process ended";
      if (this.child === child) this.settle({ end: "lost", cause });
    };
    this.exit = once(child, "close").then(() => {
      lose();
      input.destroy();
      [orders, errors].forEach((file) => closeSync(file));
      rmSync(pipes, { recursive: true });
    });
    if (vitest) await Promise.race([once(child, "message"), this.exit]);
    child.on("message", lose);
  }

  async stop() {
    const { child } = this;
    Object.assign(this, { child: undefined, family: "", canRepeat: false, firstBytes: 0 });
    try {
      if (child?.pid) process.kill(-child.pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
    await this.exit;
  }

  /** @param {object} order @param {number} seconds @returns {Promise<Report>} */
  ask(order, seconds) {
    if (this.child?.exitCode !== null || this.child.signalCode) {
      return Promise.resolve({ end: "lost", cause: "its runner does not start" });
    }
    return new Promise((done) => {
      const timer = setTimeout(
        () => done({ end: "hung", cause: "it does not end" }),
        seconds * 1000,
      );
      this.settle = (report) => (clearTimeout(timer), done(report));
      writeFileSync(this.orders ?? -1, `${JSON.stringify(order)}\n`);
    });
  }

  /**
   * Makes sure of a bench that can load the file. Returns whether it is a new one.
   * @param {Address} address
   * @param {boolean} wantsNew
   */
  async prepare(address, wantsNew) {
    const family = JSON.stringify(this.launch.vitest ? [address.project, address.environment] : []);
    if (family === this.family && !wantsNew && address.runner !== "node") return false;
    // Vitest's main process has compiled much, and is worth keeping.
    const isKept =
      this.launch.vitest && this.family && (await this.ask({ isFresh: true }, 10)).end === "lost";
    if (!isKept) {
      await this.stop();
      await this.start();
    }
    Object.assign(this, { family, firstBytes: 0 });
    if (this.child?.connected)
      this.child.send({ path: resolve(FileRun.folder, address.file), project: address.project });
    return true;
  }

  /**
   * @param {Order} order
   * @param {number} seconds
   * @param {boolean} wantsNew process, for a fresh run
   */
  async run(order, seconds, wantsNew = false) {
    const isNew = order.isFresh && (await this.prepare(order.address, wantsNew || this.isWorn));
    const start = performance.now();
    const secondsToStart = order.mutant ? 3 * this.secondsToStart : MOST_SECONDS_TO_START;
    const report = await this.ask(order, seconds + (isNew ? secondsToStart : 0));
    const taken = (performance.now() - start) / 1000;
    if (isNew && !order.mutant) this.secondsToStart = Math.max(this.secondsToStart, taken);
    const { bytes = 0, canRepeat = false, end } = report;
    this.firstBytes ||= bytes;
    this.isWorn = bytes > this.firstBytes + Math.max(this.firstBytes, SPARE_BYTES);
    this.canRepeat = canRepeat && !this.isWorn;
    if (end === "lost" || end === "hung") await this.stop();
    return { ...report, isNew, seconds: taken };
  }
}

module.exports = { Host };
