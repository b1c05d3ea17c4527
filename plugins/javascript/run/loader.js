// Gets between a runner's compiler and V8, by whichever way a module comes there.
"use strict";

/** @type {any} */
const Module = require("node:module");
const { pathToFileURL } = require("node:url");
/** @type {any} */
const vm = require("node:vm");
const { MessageChannel, receiveMessageOnPort } = require("node:worker_threads");
const { intercept } = require("../runners/hooks.js");
const settings = require("../settings.js");
const modules = require("./modules.js");
const hooks = require("./import_hooks.js");

/** What Jest, Vitest and loaders like Node's own put around a module. */
const WRAPPERS = [
  [/^\(\{"Object\.<anonymous>":function\([^)]*\)\{/, /\n\}\}\);?$/],
  [/^['"]use strict['"];async \([^)]*\)=>\{\{/, /\n\}\}$/],
  [/^\((async )?function ?\(exports,[^)]*\) ?\{/, /\n?\}\);?\s*$/],
];
const IMPORTS_OWN_FILE = /^\s*(import|export)\b[^;]*?["']\.\.?\//m;

/**
 * @param {string} code
 * @param {string | {filename?: string, columnOffset?: number} | undefined} options
 */
function rewriteScript(code, options) {
  const { filename = "", columnOffset = 0 } =
    typeof options === "string" ? { filename: options } : (options ?? {});
  if (!modules.isWanted(filename)) return code;
  for (const [start, end] of WRAPPERS) {
    const before = code.match(start)?.[0];
    const after = before && code.slice(-20).match(end)?.[0];
    if (!before || !after) continue;
    const inner = code.slice(before.length, -after.length);
    return before + modules.rewrite(inner, filename, before.length + columnOffset) + after;
  }
  modules.noteUnseen(filename);
  return code;
}

/** @param {string} name @param {(code: string, options: any) => string} rewrite */
function patchClass(name, rewrite) {
  if (!vm[name]) return;
  vm[name] = new Proxy(vm[name], {
    construct: (made, [code, options], target) =>
      Reflect.construct(
        made,
        [typeof code === "string" ? rewrite(code, options) : code, options],
        target,
      ),
  });
}

/** @param {object} global @param {Function} value */
function offerProbes(global, value) {
  if (!Object.hasOwn(global, settings.GLOBAL))
    Object.defineProperty(global, settings.GLOBAL, { value });
  return global;
}

/** @param {(tables: import("./probes.js").Tables) => object} makeProbes */
function install(makeProbes) {
  const finder = modules.probeFinder(makeProbes);
  offerProbes(globalThis, finder);
  intercept(vm, "createContext", (create, ...values) => offerProbes(create(...values), finder));
  patchClass("Script", rewriteScript);
  patchClass("SourceTextModule", (code, options) => modules.rewrite(code, options?.identifier));
  intercept(vm, "runInThisContext", (run, code, options) =>
    run(rewriteScript(code, options), options),
  );
  intercept(vm, "runInContext", (run, code, context, options) =>
    run(rewriteScript(code, options), context, options),
  );
  intercept(vm, "compileFunction", (compile, code, names, options) =>
    compile(modules.rewrite(code, options?.filename), names, options),
  );
  intercept(Module.prototype, "_compile", (compile, code, path, format, ...rest) => {
    if (!modules.isWanted(path)) return compile(code, path, format, ...rest);
    // Before Node.js 22.15, no hook sees what a required ES module imports.
    if (!Module.registerHooks && format !== "commonjs" && IMPORTS_OWN_FILE.test(code))
      modules.noteUnseen(path);
    const own = hooks.rewriteAs(format, code, path);
    return compile(own.source, path, own.format, ...rest);
  });
  Module.syncBuiltinESMExports();
}

let hasImportHooks = false;

/** For Node's own loader of ES modules. It may take a thread, and so is not for every process. */
function installImportHooks() {
  if (hasImportHooks) return;
  hasImportHooks = true;
  const address = pathToFileURL(require.resolve("./import_hooks.js"));
  let count = 0;
  const name = Module.registerHooks ? "registerHooks" : "register";
  const register = Module[name].bind(Module);
  /** @param {object} [options] */
  const add = (options) =>
    register(Module.registerHooks ? { load: hooks.loadNow } : `${address}?${count++}`, options);
  const { port1: ours, port2: port } = new MessageChannel();
  add({ data: { port, testFiles: modules.testFiles }, transferList: [port] });
  modules.listener.catchUp = () => {
    for (let own; (own = receiveMessageOnPort(ours)); ) modules.listener.hear(own.message);
  };
  // The hook that was added last sees what the others have compiled.
  intercept(Module, name, (original, ...values) => {
    const result = original(...values);
    add();
    return result;
  });
  Module.syncBuiltinESMExports();
}

module.exports = { install, installImportHooks };
