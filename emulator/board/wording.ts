// Parts of messages: numbers, quotations and suggestions.
const MAX_QUOTED = 40;

/** "1 frame", "2 frames". */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** "12,500 bytes". */
export function inBytes(count: number): string {
  return `${grouped(count)} bytes`;
}

/** "12,500". */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** "0x20000000". */
export function hex(value: number, digits: number = 8): string {
  return `0x${(value >>> 0).toString(16).padStart(digits, "0")}`;
}

/** A user's word in quotes, cut short if it runs on. */
export function quote(text: string): string {
  return JSON.stringify(text.length > MAX_QUOTED ? `${text.slice(0, MAX_QUOTED)}…` : text);
}

/** The number of the line that holds this position. */
export function lineAt(text: string, position: number): number {
  return text.slice(0, position).split("\n").length;
}

/** Advice to follow the report of an unknown word: the choice that it most resembles, or else all of them. */
export function suggest(word: string, choices: readonly string[]): string {
  const typed = word.toLowerCase();
  const [best] = choices
    .filter((choice) => Math.abs(choice.length - typed.length) <= 2)
    .map((choice) => ({ choice, edits: editDistance(typed, choice.toLowerCase()) }))
    .filter(({ choice, edits }) => edits <= Math.min(2, choice.length / 2))
    .sort((a, b) => a.edits - b.edits);
  return best ? `Did you mean "${best.choice}"?` : `The choices are ${choices.join(", ")}.`;
}

/** Insertions, deletions, replacements and swaps of neighbours count one each. */
function editDistance(a: string, b: string): number {
  const rows = [Array.from({ length: b.length + 1 }, (_, j) => j)];
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replaced = rows[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? rows[i - 2][j - 2] + 1 : i + j;
      row[j] = Math.min(rows[i - 1][j] + 1, row[j - 1] + 1, replaced, swapped);
    }
    rows.push(row);
  }
  return rows[a.length][b.length];
}
