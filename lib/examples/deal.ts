// Deals shuffled examples out to training, calibration and test, which are the parts 0, 1 and 2.
import { sum } from "simple-statistics";
import type { Example } from "./example.ts";
import { labelsOf } from "./labels.ts";

/** Examples that stay together. */
type Unit = Example[];

/** What is to be dealt: the units in a random order, the size of each part, and the parts that a unit may go to. */
export interface Hand {
  units: readonly Unit[];
  wanted: readonly number[];
  places(unit: Unit): number[];
}

/** Each unit goes to the part that is least full, beginning with the units that have the least choice. */
export function dealInTurn({ units, wanted, places }: Hand): Example[][] {
  const parts: Example[][] = wanted.map(() => []);
  const room = (part: number) => wanted[part] - parts[part].length;
  const everything = sum([...wanted]) === sizeOf(units);
  for (const unit of units.toSorted((a, b) => places(a).length - places(b).length)) {
    const part = places(unit).reduce((a, b) => room(b) / wanted[b] > room(a) / wanted[a] ? b : a);
    if (everything || room(part) > 0) parts[part].push(...unit);
  }
  return parts;
}

/**
 * Training first gets a unit of each label, while it has room. The others are dealt in turn, sorted by their rarest
 * label, so that each part gets its share of each. A fourth part takes those that are not needed.
 */
export function dealByLabel({ units, wanted, places }: Hand, counts: ReadonlyMap<string, number>): Example[][] {
  const seen = new Set<string>();
  const firsts = new Set<Unit>();
  let room = wanted[0];
  for (const unit of units.toSorted((a, b) => a.length - b.length)) {
    const labels = unit.flatMap(labelsOf);
    if (room < unit.length || !places(unit).includes(0) || labels.every((label) => seen.has(label))) continue;
    for (const label of labels) seen.add(label);
    firsts.add(unit);
    room -= unit.length;
  }
  const rarest = (unit: Unit) => unit.flatMap(labelsOf).sort((a, b) => counts.get(a)! - counts.get(b)!)[0];
  const sorted = [...Map.groupBy(units.filter((unit) => !firsts.has(unit)), rarest).values()].flat();
  // A part of no size must not count as the least full.
  const sizes = [room, wanted[1], wanted[2], sizeOf(units) - sum([...wanted])];
  const open = (unit: Unit) => [...places(unit), 3].filter((part) => sizes[part] > 0);
  const parts = dealInTurn({
    units: sorted,
    wanted: sizes,
    places: (unit) => open(unit).length > 0 ? open(unit) : [0],
  });
  // Each part is put back in the random order, since a search may use only its first examples.
  const dealt = [[...firsts].flat().concat(parts[0]), parts[1], parts[2]].map((part) => new Set(part));
  return dealt.map((part) => units.flat().filter((example) => part.has(example)));
}

function sizeOf(units: readonly Unit[]): number {
  return units.reduce((size, { length }) => size + length, 0);
}
