/**
 * Pairs the rows of a table of scores with its columns, and gives each paired column's row. As many as can be get a
 * perfect partner, by Kuhn's algorithm. The rest take the best that is left, if it scores at all.
 */
export function pairUp(scores: readonly (readonly number[])[]): Map<number, number> {
  const rows = new Map<number, number>();
  const seat = (row: number, tried: Set<number>): boolean =>
    scores[row].some((score, column) => {
      if (score < 1 || tried.has(column)) return false;
      tried.add(column);
      if (rows.has(column) && !seat(rows.get(column)!, tried)) return false;
      rows.set(column, row);
      return true;
    });
  const left = new Set([...scores.keys()].filter((row) => !seat(row, new Set())));
  const cells = [...left].flatMap((row) => scores[row].map((score, column) => ({ row, column, score })));
  for (const { row, column, score } of cells.sort((a, b) => b.score - a.score)) {
    if (score > 0 && !rows.has(column) && left.delete(row)) rows.set(column, row);
  }
  return rows;
}
