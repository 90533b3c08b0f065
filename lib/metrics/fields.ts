import { z } from "zod";
import { isRecord, structureIn } from "../text/json.ts";
import { NEAREST } from "../text/options.ts";
import { compareField, type FieldRule } from "./fields/compare.ts";
import { unfenced } from "./forms.ts";
import { type Metric, quoted, targetOf } from "./metric.ts";
import { replyOf } from "./rules.ts";

const rulesSchema = z.record(
  z.string(),
  z.strictObject({
    within: z.number().nonnegative().optional(),
    relative: z.number().nonnegative().optional(),
    ordered: z.boolean().optional(),
    overlap: z.boolean().optional(),
    weight: z.number().nonnegative().optional(),
  }),
);

/**
 * Scores a JSON reply field by field against a target object, and gives the mean. `counts` has each field's score. A
 * rule is for the field of its name, such as "total" or "items.price", and for all that is inside it.
 *
 * ```ts
 * import { fields } from "reflectory";
 *
 * const metric = fields({ total: { within: 0.01, weight: 2 }, notes: { weight: 0 } });
 * ```
 */
export function fields(rules: Readonly<Record<string, FieldRule>> = {}): Metric {
  const { data, error } = rulesSchema.safeParse(rules, NEAREST);
  if (error) throw new TypeError(`fields() takes a rule for each field by name:\n${z.prettifyError(error)}`);
  return {
    name: "fields",
    settings: data,
    objective: "Get every field of the JSON right. A missing value and a wrong one cost the same.",
    score(output, example) {
      const wanted = structureIn(targetOf(example)) ?? example.target;
      if (typeof wanted !== "object" || wanted === null) {
        throw new TypeError(`The target must be a JSON object, or several columns: received ${quoted(`${wanted}`)}`);
      }
      const given = structureOf(replyOf(output));
      if (!given || isRecord(given) !== isRecord(wanted)) {
        const kind = isRecord(wanted) ? "object" : "list";
        const counts = Object.fromEntries(Object.keys(isRecord(wanted) ? wanted : {}).map((name) => [name, 0]));
        const feedback = `The reply must be a JSON ${kind}. The right one is ${JSON.stringify(wanted)}.`;
        return { score: 0, feedback, counts };
      }
      const { score, faults, parts } = compareField(given, wanted, { path: "", rule: {}, rules: data });
      return { score, feedback: faults.slice(0, 20).join(" ") || "Right.", counts: parts };
    },
  };
}

/** The JSON of a reply, which may stand in a fence or after a few words. */
function structureOf(reply: string): object | undefined {
  const between = (open: string, close: string) => reply.slice(reply.indexOf(open), reply.lastIndexOf(close) + 1);
  const fenced = reply.match(/```\w*\s([^]*?)```/)?.[1];
  return [unfenced(reply), fenced, between("{", "}"), between("[", "]")].map(structureIn).find(Boolean);
}
