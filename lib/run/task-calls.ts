// The calls that a task makes for one example, guessed from lengths of text.
import { inputText } from "../examples/example.ts";
import { adopted } from "../models/adopt.ts";
import { type Model, roughTokens } from "../models/model.ts";
import type { Tokens } from "../models/usage.ts";
import { request } from "../program/layout.ts";
import { asksModel } from "../program/nodes.ts";
import type { Scored } from "../program/outcome.ts";
import type { Setup } from "./setup.ts";

/** A kind of call. */
export interface TaskCall extends Tokens {
  model: Pick<Model, "name" | "price">;
  /** How often an example makes it. */
  times: number;
  /** 1 if a search may make its prompt longer, and otherwise 0. */
  grows: number;
}

/** The guess at the output of a node before the last, until the seed has been scored. */
const HIDDEN = 200;

/** About how many tokens each of some texts has. */
export function meanTokens(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + roughTokens(text), 0) / texts.length;
}

/** A call for each node that asks a model. `output` is the tokens of the last one's reply. */
export function nodeCalls(
  { program: { nodes, seed }, data, model }: Setup,
  output: number,
  answered?: Scored[],
): TaskCall[] {
  const outputOf = (name: string) => {
    if (name === Object.keys(nodes).at(-1)) return output;
    return answered
      ? meanTokens(answered.map(({ trace }) => trace[name].text))
      : Math.min(HIDDEN, nodes[name].maxTokens ?? Infinity);
  };
  return Object.entries(nodes).flatMap(([name, node]) => {
    if (!asksModel(node)) return [];
    const { needs, kind } = node;
    const prompt = seed[name] ?? node.prompt;
    const outputs = Object.fromEntries(needs.map((need) => [need, ""]));
    const own = meanTokens(data.train.map((example) => JSON.stringify(request(node, prompt, { ...example, outputs }))));
    const input = needs.reduce((sum, need) => sum + outputOf(need), own);
    return [{
      model: adopted(node.model ?? model),
      times: 1,
      input,
      output: outputOf(name),
      grows: Number(kind === "tunable"),
    }];
  });
}

/** A program's calls, as one kind. What they cost is known only from what has been spent. */
export function appCalls(
  { program: { layout, metric }, data, model }: Setup,
  perExample: number,
  output: number,
): TaskCall[] {
  const input = roughTokens(layout.prompt) + meanTokens(data.train.map((example) => inputText(example.input)));
  return [{ model: { name: model.name }, times: perExample - (metric.calls ?? 0), input, output, grows: 1 }];
}
