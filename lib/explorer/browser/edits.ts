import type { Change } from "../../text/changes.ts";

/**
 * The fewest changes that make one list of lines or words into another; or none, if the two are too far apart to
 * compare at once. This is done in the browser, on demand, since a diff of every candidate could take minutes.
 */
export function edits(a: readonly string[], b: readonly string[]): Change[] | undefined {
  let head = 0;
  let n = a.length;
  let m = b.length;
  while (head < n && head < m && a[head] === b[head]) head++;
  while (head < n && head < m && a[n - 1] === b[m - 1]) {
    n--;
    m--;
  }
  if ((n - head) * (m - head) > 16e6) return undefined;

  // The length of the longest subsequence that the middles share from each pair of places on.
  const width = m - head + 1;
  const shared = new Uint16Array((n - head + 1) * width);
  const at = (i: number, j: number) => (i - head) * width + j - head;
  for (let i = n - 1; i >= head; i--) {
    for (let j = m - 1; j >= head; j--) {
      const k = at(i, j);
      shared[k] = a[i] === b[j] ? shared[k + width + 1] + 1 : Math.max(shared[k + width], shared[k + 1]);
    }
  }

  const changes: Change[] = [];
  const add = (value: string, kind: "kept" | "added" | "removed") => {
    const added = kind === "added";
    const removed = kind === "removed";
    const last = changes.at(-1);
    if (last?.added === added && last.removed === removed) last.value += value;
    else if (value !== "") changes.push({ value, added, removed });
  };
  add(a.slice(0, head).join(""), "kept");
  let i = head;
  let j = head;
  while (i < n || j < m) {
    if (i < n && j < m && a[i] === b[j]) {
      add(a[i], "kept");
      i++;
      j++;
    } else if (j === m || i < n && shared[at(i + 1, j)] >= shared[at(i, j + 1)]) {
      add(a[i], "removed");
      i++;
    } else {
      add(b[j], "added");
      j++;
    }
  }
  add(a.slice(n).join(""), "kept");
  return changes;
}
