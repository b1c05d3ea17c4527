// Stands in for Vitest's main process, and starts a worker on each file that the server names.
"use strict";

const { dirname } = require("node:path");
const { pathToFileURL } = require("node:url");

async function main() {
  const [program, ...words] = process.argv.slice(2);
  const { createVitest, parseCLI } = await import(
    `${pathToFileURL(dirname(program))}/dist/node.js`
  );
  const { options } = parseCLI(["vitest", ...words]);
  const fixed = {
    run: true,
    watch: false,
    bail: 0,
    isolate: true,
    update: false,
    cache: false,
    silent: true,
  };
  const quiet = {
    reporter: [],
    reporters: [{}],
    outputFile: undefined,
    coverage: { enabled: false },
    typecheck: { enabled: false },
  };
  const vitest = await createVitest("test", {
    ...options,
    ...fixed,
    ...quiet,
    api: false,
    ui: false,
  });
  await (vitest.standalone ?? vitest.init).call(vitest);
  let latest = Promise.resolve();
  process.on(
    "message",
    (/** @type {{path: string, project?: string}} */ { path, project = "" }) => {
      latest = latest.then(async () => {
        const own = vitest.projects.find((/** @type {any} */ { name }) => name === project);
        await vitest.runTestSpecifications([own.createSpecification(path)]).catch(console.error);
        process.send?.("ended");
      });
    },
  );
  process.send?.("ready");
}

main();
