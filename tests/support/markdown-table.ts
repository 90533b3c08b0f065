/** The cells of a Markdown table, row by row, with its header first. */
export function tableRows(table: string): string[][] {
  const lines = table.trim().split("\n").toSpliced(1, 1);
  return lines.map((line) => line.split("|").slice(1, -1).map((value) => value.trim()));
}
