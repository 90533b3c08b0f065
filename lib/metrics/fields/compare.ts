import { sum } from "simple-statistics";
import { targetText } from "../../examples/example.ts";
import { isRecord } from "../../text/json.ts";
import { numberForm, tidy, wordForm } from "../forms.ts";
import { TOLERANCE } from "../metric.ts";
import { overlap } from "../text.ts";
import { pairUp } from "./pairs.ts";
import { shortened } from "../../text/cut.ts";

/** How one field is compared. */
export interface FieldRule {
  /** How far a number may be from the target. */
  within?: number;
  /** The same, as a share of the target. */
  relative?: number;
  /** A list must be in the target's order. */
  ordered?: boolean;
  /** A text earns the F1 of the words that it shares with the target, and not all or nothing. */
  overlap?: boolean;
  /** What it counts for beside the other fields of its object: 1 by default, and 0 to leave it out. */
  weight?: number;
}

/** A field's name from the top, the rule that holds there, and all the rules. */
interface Place {
  path: string;
  rule: FieldRule;
  rules: Readonly<Record<string, FieldRule>>;
}

/** A field's score, with a sentence for each fault; and for an object, the score of each of its own fields. */
interface Compared {
  score: number;
  faults: string[];
  parts?: Record<string, number>;
}

/** Compares a value of the reply with the target's. Null, a blank, an empty list and no field at all are the same. */
export function compareField(given: unknown, wanted: unknown, place: Place): Compared {
  const fault = (text: string, score = 0): Compared => ({ score, faults: [`${place.path || "The reply"} ${text}.`] });
  if (isRecord(wanted) && isRecord(given)) return compareRecords(given, wanted, place);
  if (isEmpty(wanted)) return isEmpty(given) ? { score: 1, faults: [] } : fault(`should be empty, not ${shown(given)}`);
  if (isEmpty(given)) return fault(`is missing, and should be ${shown(wanted)}`);
  if (Array.isArray(wanted)) return compareLists([given].flat(), wanted, place);
  const score = typeof wanted === "object" || typeof given === "object" ? 0 : likeness(given, wanted, place.rule);
  return score === 1 ? { score, faults: [] } : fault(`should be ${shown(wanted)}, not ${shown(given)}`, score);
}

/** A field that only the reply has is passed over, unless a rule names it. */
function compareRecords(given: Record<string, unknown>, wanted: Record<string, unknown>, place: Place): Compared {
  const { rules } = place;
  const pathOf = (name: string) => place.path ? `${place.path}.${name}` : name;
  const own = (record: Record<string, unknown>, name: string) => Object.hasOwn(record, name) ? record[name] : null;
  const ruled = Object.keys(given).filter((name) => Object.hasOwn(rules, pathOf(name)) && !isEmpty(given[name]));
  const compared = [...new Set([...Object.keys(wanted), ...ruled])].flatMap((name) => {
    const path = pathOf(name);
    const { weight = 1, ...rule } = own(rules, path) as FieldRule | null ?? {};
    const inner = { path, rule: { ...place.rule, ...rule }, rules };
    return weight > 0 ? [{ name, weight, ...compareField(own(given, name), own(wanted, name), inner) }] : [];
  });
  const total = sum(compared.map(({ weight }) => weight));
  return {
    score: total > 0 ? sum(compared.map(({ weight, score }) => weight * score)) / total : 1,
    faults: compared.flatMap(({ faults }) => faults),
    parts: Object.fromEntries(compared.map(({ name, score }) => [name, score])),
  };
}

/** The F1 of the items, each of which counts for as much as it is like its partner. */
function compareLists(given: readonly unknown[], wanted: readonly unknown[], place: Place): Compared {
  const table = wanted.map((item, i) =>
    given.map((other, k) => place.rule.ordered && i !== k ? { score: 0, faults: [] } : compareField(other, item, place))
  );
  const partners = pairUp(table.map((row) => row.map(({ score }) => score)));
  const name = place.path || "The list";
  const where = (i: number) => place.rule.ordered ? ` in place ${i + 1}` : "";
  const paired = [...partners].map(([k, i]) => table[i][k]);
  const found = new Set(partners.values());
  return {
    score: 2 * sum(paired.map(({ score }) => score)) / (given.length + wanted.length),
    faults: [
      ...paired.flatMap(({ faults }) => faults),
      ...wanted.flatMap((item, i) => found.has(i) ? [] : `${name} lacks ${shown(item)}${where(i)}.`),
      ...given.flatMap((item, k) => partners.has(k) ? [] : `${name} should not have ${shown(item)}${where(k)}.`),
    ],
  };
}

function likeness(given: unknown, wanted: unknown, { within = 0, relative = 0, overlap: byWords }: FieldRule): number {
  const [text, right] = [given, wanted].map((value) => tidy(targetText(value)));
  if (text === right) return 1;
  // Two texts are amounts only under a tolerance, since the currency may matter, and a long code is no float.
  const isAmount = typeof given === "number" || typeof wanted === "number" || within + relative > 0;
  const [found, amount] = [given, wanted].map(amountOf);
  if (isAmount && !Number.isNaN(found + amount)) {
    const allowed = Math.max(within, relative * Math.abs(amount));
    return Number(Math.abs(found - amount) <= allowed + (allowed > 0 ? TOLERANCE : 0));
  }
  return byWords ? overlap(wordForm(text).split(" "), wordForm(right).split(" ")).score : 0;
}

/** A number, or a text that is one but for a sign of currency or per cent. */
function amountOf(value: unknown): number {
  if (typeof value !== "string") return typeof value === "number" ? value : NaN;
  const text = numberForm(tidy(value).replace(/[\p{Sc}%]/gu, "").trim());
  return /^-?(0|[1-9]\d*)(\.\d+)?$/.test(text) ? Number(text) : NaN;
}

function isEmpty(value: unknown): boolean {
  if (typeof value === "string") return value.trim() === "";
  return value === null || value === undefined || (typeof value === "object" && Object.keys(value).length === 0);
}

function shown(value: unknown): string {
  return shortened(JSON.stringify(value), 200);
}
