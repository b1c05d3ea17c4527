// The failed tests, and what the recording could not see.

/** @param {Summary} summary */
function showFailures(summary) {
  const groups = summary.failures.map(({ tests: [first, ...others], message, clues }) =>
    make(
      "div",
      "cause",
      make(
        "h3",
        "",
        `${spellCount(others.length + 1, "test")}. Look first at `,
        makeName(summary.names[first]),
      ),
      message ? make("p", "", make("code", "", message)) : "",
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
  byId("failures").hidden = byId("failures-link").hidden = groups.length === 0;
}

/** @param {Summary} summary */
function showUnseen(summary) {
  byId("caveats").append(...summary.caveats.map((caveat) => make("li", "", spellSentence(caveat))));
  const folds = summary.unjudged.map(({ why, tests }) =>
    makeFold(`${spellNumber(tests.length)} ${why}`, () =>
      tests.map(([test, reason]) =>
        make("li", "", makeName(summary.names[test]), reason ? `: ${reason}` : ""),
      ),
    ),
  );
  if (folds.length > 0)
    byId("unjudged").append(make("h3", "", "Kept without being judged"), ...folds);
}
