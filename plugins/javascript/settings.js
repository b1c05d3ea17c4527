// What testkin has told the plugin. See src/backends/plugin/wire/log.h.
"use strict";

const { readFileSync } = require("node:fs");

const folder = process.env.TESTKIN_PLUGIN ?? "";
/**
 * @type {{mode: string, root: string} & Record<"include" | "exclude" | "test_folders" |
 *   "test_files", string[]>}
 */
const values = JSON.parse(readFileSync(`${folder}/settings.json`, "utf8"));

module.exports = {
  ...values,
  folder,
  cache: `${folder}/cache`,
  isRecording: values.mode === "record",
  isMutating: values.mode === "mutate",
  /** The global by which rewritten code finds its probes. */
  GLOBAL: "__testkin__",
  /** A test's own children have it set, and are left alone. */
  LEADER_VARIABLE: "TESTKIN_LEADER",
};
