import { TOLERANCE } from "../../metrics/metric.ts";
import type { Search } from "../optimizer.ts";
import type { BlockCalibrator } from "../parts/blocks.ts";
import type { Candidate } from "../step.ts";

/** The examples in the first block. */
const FIRST_BLOCK = 10;

/** The fewest examples that a parent or the best prompt is known by. */
export const FEWEST = 40;

/** In standard errors: about a 30% chance of ending ahead of the parent, and a 90% chance. */
const HOPELESS = -0.5;
const CLEAR = 1.3;

/**
 * Races children against their parent. After each block the hopeless are dropped, and the worse half of the others.
 * The last one left stops once it is clearly ahead. Returns the child that beat the parent, if any did.
 */
export async function eliminate(
  search: Search,
  blocks: BlockCalibrator,
  parent: Candidate,
  children: readonly Candidate[],
): Promise<Candidate | undefined> {
  let field = children;
  for (const mark of blocks.marks(FIRST_BLOCK)) {
    if (field.length === 0) break;
    const [rival, ...runs] = await search.all([parent, ...field].map((candidate) => blocks.run(candidate, mark)));
    const ranked = runs.flatMap((run, i) =>
      run.status === "dropped" ? [] : [{ child: field[i], ...blocks.leadOf(run, rival) }]
    ).sort((a, b) => b.lead - a.lead);
    if (mark === search.calibration.length) return ranked[0]?.lead > TOLERANCE ? ranked[0].child : undefined;

    const hopeful = ranked.filter(({ lead, z }) => lead > TOLERANCE || z > HOPELESS);
    const kept = hopeful.slice(0, Math.ceil(field.length / 2));
    for (const runner of ranked) if (!kept.includes(runner)) blocks.drop(runner.child.id);
    if (kept.length === 1 && mark >= FEWEST && kept[0].z > CLEAR) return kept[0].child;
    field = kept.map(({ child }) => child);
  }
}

/** The most examples that the children of one iteration can answer, if the winner goes on to the end then or later. */
export function mostInElimination(children: number, examples: number, from: number = 0): number {
  const to = Math.min(examples, Math.max(FIRST_BLOCK, 2 * from));
  return from === examples ? 0 : children * (to - from) + mostInElimination(Math.ceil(children / 2), examples, to);
}
