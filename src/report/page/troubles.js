// The failed tests, the candidates that stay, and what the recording could not see.

/** @param {Summary} summary */
function showFailures(summary) {
  const groups = summary.failures.map(({ tests: [first, ...others], message, clues }) =>
    make(
      "div",
      "cause",
      make(
        "h3",
        "",
        `${formatCount(others.length + 1, "test")}. Look first at `,
        makeName(summary.names[first]),
      ),
      message.length > 0 ? make("p", "", make("code", "", message.join("\n"))) : "",
      make(
        "ul",
        "",
        ...clues.map(([place, why]) =>
          make("li", "", make("code", "", place), make("span", "quiet", `: ${why}`)),
        ),
      ),
      others.length > 0
        ? makeFold("The others", () =>
            others.map((test) => make("li", "", makeName(summary.names[test]))),
          )
        : "",
    ),
  );
  fill(byId("failure-groups"), groups);
  if (sum(summary.failures.map(({ tests }) => tests.length)) === summary.names.length)
    byId("failure-groups").prepend(
      make("p", "quiet", "Every test failed, so no code stands out against passing tests."),
    );
  byId("failures").hidden = byId("failures-link").hidden = groups.length === 0;
}

/** @param {Summary} summary */
function showUnseen(summary) {
  byId("caveats").append(
    ...summary.caveats.map((caveat) => make("li", "", formatSentence(caveat))),
  );
  if (summary.options.some((word) => word.startsWith("--leave-out")))
    byId("caveats").append(
      make(
        "li",
        "",
        "Some calls were left out: ",
        make("code", "", summary.options.map(quoteForShell).join(" ")),
      ),
    );
  const folds = summary.unjudged.map(({ why, tests }) =>
    makeFold(`${formatNumber(tests.length)} ${why}`, () =>
      tests.map(([test, reason]) =>
        make("li", "", makeName(summary.names[test]), reason ? `: ${reason}` : ""),
      ),
    ),
  );
  if (folds.length > 0)
    byId("unjudged").append(make("h3", "", "Kept without being judged"), ...folds);
}

/** @param {Summary} summary */
async function showStaying({ names, unlisted }) {
  /** @type {Reasons} */
  const reasons = await unpack("reasons").json();
  const groups = /** @type {UnlistedGroup[]} */ (["refuted", "spared", "unchecked"]);
  const folds = groups
    .filter((group) => unlisted[group] > 0)
    .map((group) =>
      makeFold(`${formatNumber(unlisted[group])} ${group}`, () => {
        const rest = unlisted[group] - reasons[group].length;
        const items = reasons[group].map(([test, keeper, reason]) =>
          make(
            "li",
            "",
            makeName(names[test]),
            make("div", "quiet", "Against ", makeName(names[keeper]), `, ${reason}.`),
          ),
        );
        return rest > 0
          ? [
              ...items,
              make("li", "quiet", `and ${formatNumber(rest)} more, which "testkin verify" lists`),
            ]
          : items;
      }),
    );
  byId("staying").append(...folds);
  byId("staying").hidden = folds.length === 0;
}
