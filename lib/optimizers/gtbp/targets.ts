import { z } from "zod";
import { targetText } from "../../examples/example.ts";
import { successors } from "../../program/graph.ts";
import type { Prompts } from "../../program/nodes.ts";
import { textsOf } from "../../program/outcome.ts";
import { ECHOED, isEcho } from "../../reflection/echo.ts";
import type { JsonAnswer } from "../../reflection/inquire.ts";
import type { Search } from "../optimizer.ts";
import { consult, type Context, type NodeQuestion } from "./consult.ts";
import { isSame, nodeBriefOf, type Passage, tripleOf } from "./node.ts";
import { inversion, merger } from "./templates.ts";

/** A passage with its targets, and the exchanges that gave them. */
export interface Propagated extends Passage {
  answers: JsonAnswer<unknown>[];
}

/**
 * Carries the output's target back through the graph, under the prompts that made the passage. Each node is asked
 * what it would have had to receive, as soon as all its successors have been. A node that none of them speaks for, or
 * whose several targets cannot be merged, gets no target.
 */
export async function propagate(context: Context, prompts: Prompts, passage: Passage): Promise<Propagated> {
  const { search } = context;
  const { example, outcome } = passage;
  const outputs = textsOf(outcome.trace);
  const names = Object.keys(search.nodes);
  const targets = { ...passage.targets };
  const asked = new Map<string, Promise<Partial<Record<string, string | null>> | undefined>>();
  const answers = new Map(names.toReversed().map((name): [string, JsonAnswer<unknown>[]] => [name, []]));

  const visit = async (node: string) => {
    const subject = nodeBriefOf(context, prompts, node);
    const wishes = new Map<string, string>();
    for (const successor of successors(search.nodes, node)) {
      const wish = (await asked.get(successor))?.[node]?.trim();
      if (wish) wishes.set(successor, wish);
    }
    const ask = async <T>(
      label: string,
      input: string,
      question: Pick<NodeQuestion<T>, "write" | "wanted" | "accepted">,
    ) => {
      const evidence = [tripleOf(subject, { ...passage, targets }, input)];
      const labels = [example.id, label];
      const answer = await consult(context, { purpose: "target", node, labels, evidence, ...question });
      answers.get(node)!.push(answer);
      return answer.value;
    };

    const [first, ...others] = wishes.values();
    const merged = z.object({ target: z.string().trim().min(1).refine((target) => !isEcho(target), ECHOED) });
    const target = others.every((other) => isSame(other, first)) ? first : (await ask(
      "merge",
      search.inputOf(node, example, outcome),
      { write: ([seen]) => merger(subject, seen, wishes), wanted: z.object({ target: z.string() }), accepted: merged },
    ))?.target;
    if (target !== undefined) targets[node] = target;

    const needs = subject.needs.filter((need) => leadsToPrompt(search.nodes, need));
    if (targets[node] === undefined || needs.length === 0) return undefined;
    const received = Object.fromEntries(subject.needs.map((need) => [need, outputs[need]]));
    const keyed = <T extends z.ZodType>(value: T) => z.object(Object.fromEntries(needs.map((need) => [need, value])));
    return await ask("invert", search.inputOf(node, example), {
      write: ([seen]) => inversion(subject, seen, received, needs),
      wanted: keyed(z.string()),
      accepted: keyed(text.nullish()).refine((wish) => Object.values(wish).some(Boolean), "It names no earlier step"),
    });
  };
  for (const node of names.toReversed()) {
    if (leadsToPrompt(search.nodes, node)) asked.set(node, visit(node));
  }
  await search.all([...asked.values()]);
  // Whichever reply came first, the record is in the order of the graph.
  const ordered = names.filter((name) => Object.hasOwn(targets, name)).map((name) => [name, targets[name]]);
  return { ...passage, targets: Object.fromEntries(ordered), answers: [...answers.values()].flat() };
}

/** A node that writes JSON may get its target as JSON, and not as a string that holds it. The form's own "…" is none. */
const text = z.json().transform((value) => value === null || isEcho(targetText(value)) ? null : targetText(value));

/** Whether a target for this node could change a prompt: its own, or one before it. */
export function leadsToPrompt(nodes: Search["nodes"], name: string): boolean {
  return nodes[name].kind === "tunable" || nodes[name].needs.some((need) => leadsToPrompt(nodes, need));
}
