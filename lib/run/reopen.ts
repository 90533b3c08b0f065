import { type Example, SPLITS } from "../examples/example.ts";
import type { RunHeader } from "../store/schema.ts";
import { readMark } from "../text/code.ts";
import { digest } from "../text/digest.ts";
import { isRecord } from "../text/json.ts";
import { shortened } from "../text/cut.ts";

const REGRADE = "To score its stored replies again with this metric, give openRun() `regrade: true`, or the command " +
  "--regrade. Or else use a new folder.";

/** A setting that is not what it was. */
interface Change {
  name: string;
  was: unknown;
  now: unknown;
}

/**
 * Refuses to go on with a run that was made of something else, naming each thing that differs. It gives a notice for
 * each thing that it could not compare.
 */
export function checkSame(folder: string, stored: RunHeader, given: RunHeader): string[] {
  if (stored.redacted) {
    throw new Error(
      `The run in ${folder} is a recording without its examples: loadRun() reads it, but it cannot go on.`,
    );
  }
  const settings = ({ task, rules, metric, optimizer, model, reflector, seed }: RunHeader) => {
    return { task, rules, seed, metric, optimizer, model: model.identity, reflector: reflector.identity };
  };
  const differing = differences(settings(stored), settings(given), []);
  const changes = [
    ...differing.filter((one) => !isAcrossRuntimes(one)).map(inWords),
    ...SPLITS.flatMap((name) => dataChange(name, stored.data[name], given.data[name]) ?? []),
    ...given.forkedAt === undefined
      ? []
      : differences(stored.forkedAt, given.forkedAt, ["the iteration of the fork"]).map(inWords),
  ];
  if (changes.length > 0) {
    const list = changes.map((change) => `\n  ${change}`).join("");
    const remedy = changes.every((change) => /^metric\b/.test(change)) ? REGRADE : "Use a new folder.";
    throw new Error(`Cannot reopen the run in ${folder}, as it was made with other settings:${list}\n${remedy}`);
  }
  return differing.map(({ name, was }) =>
    `The run was begun under ${readMark(was)!.runtime}, which prints functions differently, so ${name} could not ` +
    "be compared with the stored one. It is taken to be the same."
  );
}

/** Whether two settings are the same, as far as can be told. */
export function isSameSetting(was: unknown, now: unknown): boolean {
  return differences(was, now, []).every(isAcrossRuntimes);
}

function isAcrossRuntimes({ was, now }: Change): boolean {
  const [before, after] = [was, now].map(readMark);
  return before !== undefined && after !== undefined && before.runtime !== after.runtime;
}

/** Whether a stored mark lacks only the part that marks have gained since. */
function isOlderMark(was: unknown, now: unknown): boolean {
  return readMark(now) !== undefined && (now as string).split(".")[0] === was;
}

function inWords({ name, was, now }: Change): string {
  const shown = (value: unknown) => shortened(JSON.stringify(value) ?? "not set", 80);
  return `${name} was ${shown(was)}, and is now ${shown(now)}`;
}

function differences(was: unknown, now: unknown, path: string[]): Change[] {
  if (digest(was) === digest(now) || isOlderMark(was, now)) return [];
  if (isRecord(was) && isRecord(now)) {
    // A first limit decides no reply.
    return Object.keys({ ...was, ...now }).filter((key) => key !== "firstLimit").flatMap((key) =>
      differences(was[key], now[key], [...path, key])
    );
  }
  return [{ name: path.filter((key) => key !== "settings").join("."), was, now }];
}

function dataChange(name: string, was: readonly Example[], now: readonly Example[]): string | undefined {
  if (was.length !== now.length) return `data.${name} had ${was.length} examples, and now has ${now.length}`;
  const changed = was.find((example, i) => digest(example) !== digest(now[i]));
  return changed && `data.${name} differs, first at example ${changed.id}`;
}
