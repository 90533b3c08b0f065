import { quoted } from "../../../metrics/metric.ts";

/** What a constraint asks for and what was found instead, or nothing if it is met. */
export type Fault = string | undefined;

/** Reads a constraint's arguments by name. */
export interface Args {
  number(name: string): number;
  text(name: string): string;
}

/** Checks a reply that is not blank. Checks keep the official grader's oddities, so that scores compare with its. */
export type Constraint = (reply: string, args: Args) => Fault | Promise<Fault>;

/** Constraints by their ids. */
export type Family = Readonly<Record<string, Constraint>>;

/** The data lists every argument for every type, mostly as null, so one is checked only when it is read. */
export function argsOf(values: Readonly<Record<string, unknown>>, action: string): Args {
  const refuse = (name: string, kind: string): never => {
    throw new TypeError(`${action} as '${name}' must be ${kind}: received ${JSON.stringify(values[name])}`);
  };
  return {
    number(name) {
      const value = values[name];
      return typeof value === "number" && value >= 0 ? value : refuse(name, "a number from 0 up");
    },
    text(name) {
      const value = values[name];
      return typeof value === "string" && value.trim() !== "" ? value : refuse(name, "text");
    },
  };
}

/** The fault, unless the constraint is met. */
export function unless(met: boolean, fault: string): Fault {
  return met ? undefined : fault;
}

/** A rule with the first few texts that break it, if any do. */
export function brokenBy(offenders: readonly string[], rule: string): Fault {
  const shown = offenders.slice(0, 3).map(quoted).join(", ");
  const more = offenders.length > 3 ? ` and ${offenders.length - 3} more` : "";
  return unless(offenders.length === 0, `${rule}: broken by ${shown}${more}.`);
}

/** The neighbours that do not fit together, each pair as one text. */
export function clashes(items: readonly string[], fit: (before: string, after: string) => boolean): string[] {
  return items.slice(1).flatMap((item, i) => fit(items[i], item) ? [] : [`${items[i]} ${item}`]);
}

/** Whether each number exceeds the one before. */
export function rising(values: readonly number[]): boolean {
  return values.every((value, i) => i === 0 || value > values[i - 1]);
}

/** A list for feedback, shortened if it is long. */
export function listed(items: readonly (string | number)[]): string {
  return items.length === 0 ? "none" : `${items.slice(0, 12).join(", ")}${items.length > 12 ? ", …" : ""}`;
}
