import { z } from "zod";
import type { Example } from "../../examples/example.ts";
import { type Metric, quoted, targetOf } from "../../metrics/metric.ts";
import { checkOptions } from "../../text/options.ts";
import { type Args, argsOf, type Constraint, type Family } from "./ifbench/constraint.ts";
import { counts } from "./ifbench/counts.ts";
import { csv } from "./ifbench/csv.ts";
import { custom } from "./ifbench/custom.ts";
import { formats } from "./ifbench/formats.ts";
import { ratios } from "./ifbench/ratios.ts";
import { repeats } from "./ifbench/repeats.ts";
import { sentenceRules } from "./ifbench/sentences.ts";
import { wordRules } from "./ifbench/words.ts";

/** Every constraint type of IFBench (Pyatkin and others, 2025), by its id. */
export const CONSTRAINTS: Family = {
  ...counts,
  ...ratios,
  ...wordRules,
  ...sentenceRules,
  ...formats,
  ...repeats,
  ...custom,
  ...csv,
};

const targetSchema = z.array(z.object({ id: z.string(), args: z.record(z.string(), z.unknown()).default({}) })).min(1);

/**
 * The share of an example's IFBench constraints that a reply meets. The target is a list of `{ id, args }`.
 * With `loose`, a constraint may also be met without the reply's first line, last line or asterisks.
 *
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const target = [{ id: "count:numbers", args: { N: 2 } }, { id: "format:no_whitespace", args: {} }];
 * const { score } = await constraintsMet().score("From 9 to 5.", { id: "1", input: "When are you open?", target });
 * assert.equal(score, 0.5);
 * ```
 */
export function constraintsMet(options: { loose?: boolean } = {}): Metric {
  checkOptions("constraintsMet()", options, ["loose"]);
  const { loose = false } = options;
  return {
    name: "constraints met",
    settings: { loose },
    async score(output, example) {
      const constraints = constraintsOf(example);
      const faults: string[] = [];
      if (output.trim() === "") return { score: 0, feedback: "The reply is blank, so it meets no constraint." };
      const others = loose ? variants(output) : [];
      for (const { id, check, args } of constraints) {
        // The fault is always that of the whole reply, which is what a reflector sees.
        let fault = await check(output, args);
        for (const other of others) if (fault && !await check(other, args)) fault = undefined;
        if (fault) faults.push(`Failed ${id}. ${fault}`);
      }
      const met = constraints.length - faults.length;
      const feedback = [`Constraints met: ${met} of ${constraints.length}.`, ...faults].join("\n");
      return { score: met / constraints.length, feedback };
    },
  };
}

function constraintsOf(example: Example): { id: string; check: Constraint; args: Args }[] {
  const action = `Cannot check example ${example.id}`;
  const { data, error } = targetSchema.safeParse(targetOf(example));
  if (error) {
    const received = quoted(JSON.stringify(example.target));
    throw new TypeError(`${action} as its target must list one or more { id, args }: received ${received}`, {
      cause: error,
    });
  }
  return data.map(({ id, args }) => {
    if (!Object.hasOwn(CONSTRAINTS, id)) {
      throw new RangeError(`${action} as ${quoted(id)} is not an IFBench constraint type, such as "count:numbers"`);
    }
    return { id, check: CONSTRAINTS[id], args: argsOf(args, `Cannot check ${id} in example ${example.id}`) };
  });
}

/** The other readings that loose grading allows. */
function variants(reply: string): string[] {
  const lines = reply.split("\n");
  const cut = [lines.slice(1), lines.slice(0, -1), lines.slice(1, -1)].map((kept) => kept.join("\n").trim());
  const plain = [reply, ...cut].map((text) => text.replaceAll("*", ""));
  return [...new Set([...cut, ...plain])].filter((text) => text !== reply && text.trim() !== "");
}
