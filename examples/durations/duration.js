const SECONDS = { h: 3600, m: 60, s: 1 };
const PART = /^(\d+)([hms])$/;

/** The seconds in a text such as "1h 30m". */
export function parse(text) {
  let total = 0;
  for (const part of text.trim().split(" ")) {
    const match = PART.exec(part);
    if (!match) throw new SyntaxError(`"${part}" is no duration`);
    total += Number(match[1]) * SECONDS[match[2]];
  }
  return total;
}

export function format(seconds) {
  const parts = [];
  for (const [unit, size] of Object.entries(SECONDS)) {
    if (seconds >= size) parts.push(`${Math.floor(seconds / size)}${unit}`);
    seconds %= size;
  }
  return parts.join(" ") || "0s";
}
