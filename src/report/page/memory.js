// What the reader has chosen, kept for a reload and for Back. It lasts as long as the tab.

const MEMORY_KEY = `testkin ${location.pathname}`;

/** @returns {Partial<Choices>} */
function recallChoices() {
  try {
    return JSON.parse(sessionStorage.getItem(MEMORY_KEY) ?? "{}");
  } catch {
    // A page in a sandboxed frame has no storage, but it has its history.
    return history.state ?? {};
  }
}

/** @param {Choices} choices */
function rememberChoices(choices) {
  try {
    sessionStorage.setItem(MEMORY_KEY, JSON.stringify(choices));
  } catch {
    history.replaceState(choices, "");
  }
}
