/** A formula has no value at this point, or none that is small enough to hold. */
export class NoValue extends Error {}

/** A comparison has used up its work. */
export class Exhausted extends Error {}

/** Counts work, in units of about a microsecond, and throws `Exhausted` when there has been too much. */
export type Spend = (units: number) => void;

/** An allowance of work. It is counted and not timed, so a busy machine gives the same verdicts as an idle one. */
export function allowance(units: number): Spend {
  return (spent) => {
    units -= spent;
    if (units < 0) throw new Exhausted();
  };
}
