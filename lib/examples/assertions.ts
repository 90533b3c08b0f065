// promptfoo's assertions, as far as they are plain checks of a reply's text.
import { digest } from "../text/digest.ts";
import { isRecord, structureIn } from "../text/json.ts";
import { targetText } from "./example.ts";

/** One check of a reply. Its type may begin with "not-". */
export interface Assertion {
  type: string;
  value?: string | string[];
}

type Check = [demand: string, holds: (reply: string, values: string[]) => boolean];

const has = (reply: string) => (value: string) => reply.includes(value);
const hasInAnyCase = (reply: string) => (value: string) => reply.toLowerCase().includes(value.toLowerCase());

const CHECKS: Record<string, Check> = {
  "equals": ["be exactly", (reply, [value]) => reply === value || isSameJson(reply, value)],
  "contains": ["contain", (reply, values) => values.every(has(reply))],
  "contains-all": ["contain all of", (reply, values) => values.every(has(reply))],
  "contains-any": ["contain one of", (reply, values) => values.some(has(reply))],
  "icontains": ["contain, in any case,", (reply, values) => values.every(hasInAnyCase(reply))],
  "icontains-all": ["contain, in any case, all of", (reply, values) => values.every(hasInAnyCase(reply))],
  "icontains-any": ["contain, in any case, one of", (reply, values) => values.some(hasInAnyCase(reply))],
  "starts-with": ["start with", (reply, [value]) => reply.startsWith(value)],
  "regex": ["match the pattern", (reply, [value]) => RegExp(value).test(reply)],
  "is-json": ["be JSON", (reply) => Object(structureIn(`[${reply}]`)).length === 1],
  "contains-json": ["contain JSON", (reply) => structureIn(reply.match(/\{[^]*\}|\[[^]*\]/)?.[0]) !== undefined],
};

/** The other types, which need a model, code or a schema. A cell that begins with none of either is a text to equal. */
const OTHERS =
  /^(fn|eval|javascript|python|ruby|file|grade|llm-rubric|g-eval|similar\S*|factuality|model-graded-\S+|answer-relevance|context-\S+|classifier|moderation|webhook|select-best|levenshtein|rouge-\w|bleu|gleu|meteor|latency|cost|perplexity\S*|word-count|finish-reason|(is|contains)-(sql|xml|html|refusal|valid-\S+))$/;

const plainType = (type: string) => type.replace(/^not-/, "");

/** The assertion that a cell spells as "type:value", if it does. */
export function spelledAssertion(cell: string): Assertion | undefined {
  const [, type = "", value] = cell.trim().match(/^([a-z-]+)(?:\([\d.]+\))?(?::([^]*))?$/) ?? [];
  const isKnown = Object.hasOwn(CHECKS, plainType(type)) || OTHERS.test(plainType(type));
  if (!isKnown || (value === undefined && !/^(not-)?(is|contains)-/.test(type))) return undefined;
  return { type, value: /-a(ny|ll)$/.test(type) ? value?.split(",").map((one) => one.trim()) : value?.trim() };
}

/** The target for some cells of assertions. `answer` is a reply that meets them all, where one is plain to see. */
export function assertionTarget(cells: readonly unknown[]): { assertions: Assertion[]; answer?: string } {
  const assertions = cells.flatMap((cell) => Array.isArray(cell) ? cell : [cell]).map((item): Assertion => {
    if (!isRecord(item)) return checked(spelledAssertion(String(item)) ?? { type: "equals", value: String(item) });
    const isList = Array.isArray(item.value) && item.type !== "equals";
    return checked({
      type: String(item.type),
      value: isList ? (item.value as unknown[]).map(targetText) : targetText(item.value),
    });
  });
  const answer = assertions.filter(({ type }) => !/^not-|regex/.test(type)).flatMap(({ value }) => value ?? [])
    .find((reply) => assertions.every((assertion) => holds(assertion, reply)));
  return { assertions, ...answer && { answer } };
}

function checked({ type, value }: Assertion): Assertion {
  const isJson = type.endsWith("-json");
  if (!Object.hasOwn(CHECKS, plainType(type)) || (isJson && value)) {
    const known = Object.keys(CHECKS).join(", ");
    throw new Error(`the assertion "${type}"${isJson ? " with a schema" : ""}, which is not one of ${known}`);
  }
  if (isJson) return { type };
  if (!value?.length) throw new Error(`the assertion "${type}" with no value`);
  if (`${value}`.startsWith("file://")) throw new Error(`the assertion "${type}" with its value in a file`);
  try {
    holds({ type, value }, "");
  } catch (cause) {
    throw new Error(`a pattern that is not valid: ${(cause as Error).message}`, { cause });
  }
  return { type, value };
}

/** The assertions that a target holds, if it is made of them. */
export function assertionsIn(target: unknown): Assertion[] | undefined {
  const { assertions } = Object(target);
  const isOne = (item: unknown) => isRecord(item) && Object.hasOwn(CHECKS, plainType(String(item.type)));
  return Array.isArray(assertions) && assertions.length > 0 && assertions.every(isOne) ? assertions : undefined;
}

/** Whether a reply meets an assertion. */
export function holds({ type, value = [] }: Assertion, reply: string): boolean {
  return CHECKS[plainType(type)][1](reply.trim(), [value].flat()) !== type.startsWith("not-");
}

/** What an assertion asks for, in a sentence. */
export function demandOf({ type, value = [] }: Assertion): string {
  const values = [value].flat().map((one) => JSON.stringify(one)).join(", ");
  return `The reply must ${type.startsWith("not-") ? "not " : ""}${`${CHECKS[plainType(type)][0]} ${values}`.trim()}.`;
}

function isSameJson(reply: string, value: string): boolean {
  const wanted = structureIn(value);
  return wanted !== undefined && digest(wanted) === digest(structureIn(reply) ?? null);
}
