// Starts the page. All the scripts share one scope.

function followTheme() {
  const wish = matchMedia("(prefers-color-scheme: dark)");
  const { classList } = document.documentElement;
  const setDark = (/** @type {boolean} */ isDark) => {
    classList.toggle("dark", isDark);
    byId("theme").textContent = isDark ? "Light" : "Dark";
    document.dispatchEvent(new Event("themechange"));
  };
  wish.addEventListener("change", () => setDark(wish.matches));
  byId("theme").addEventListener("click", () => setDark(!classList.contains("dark")));
  setDark(wish.matches);
}

async function start() {
  followTheme();
  byId("title").textContent = document.title;
  /** @type {Summary} */
  const summary = await unpack("summary").json();
  new FlagTable(summary).start();
  showCurves(summary);
  showFailures(summary);
  showUnseen(summary);
  await showStaying(summary);
  byId("report").hidden = false;
  const { atlas } = summary;
  const first = Math.max(
    atlas.measures.findIndex(({ name }) => name === "combined"),
    0,
  );
  byId("similarity").hidden = atlas.measures.length === 0;
  if (atlas.measures.length > 0) new MapViewer(summary, await openMap(summary, first)).start();
  document.getElementById(location.hash.slice(1))?.scrollIntoView();
  performance.mark("usable");
}

start().catch((/** @type {unknown} */ error) => {
  Object.assign(byId("trouble"), {
    hidden: false,
    textContent: `This report cannot be shown: its file is damaged, or the browser is older than 2023 (${error}).`,
  });
});
