import type { Example } from "../examples/example.ts";
import { type AnyModel, type ChatRequest, ModelError, type Reply } from "../models/model.ts";
import { opensAsAsked, withoutMarkedReasoning } from "../models/reasoning.ts";
import { request } from "./layout.ts";
import { asksModel, type ProgramNode, type Prompts } from "./nodes.ts";
import type { Output } from "./outcome.ts";
import { layoutUnder } from "./turns.ts";

/** Runs a program on one example, each node as soon as its needs are met, and returns every node's output. */
export async function forward(
  nodes: Readonly<Record<string, ProgramNode>>,
  prompts: Prompts,
  { input, column }: Pick<Example, "input" | "column">,
  ask: (request: ChatRequest, node: string, model?: AnyModel) => Promise<Reply>,
  beforeNode?: () => void,
): Promise<Record<string, Output>> {
  const started = new Map<string, Promise<Output>>();
  const start = async (name: string, node: ProgramNode): Promise<Output> => {
    const needed = await Promise.all(node.needs.map(async (need) => [need, (await started.get(need)!).text]));
    beforeNode?.();
    const given = { input, column, outputs: Object.fromEntries(needed) };
    if (!asksModel(node)) return { text: await call(name, () => node.run!(given)), finish: "stop" };
    const prompt = node.kind === "frozen" ? node.prompt : prompts[name];
    const asked = { ...request(layoutUnder(node, prompts, name), prompt, given), firstLimit: node.firstLimit };
    const { usage: _, model: __, ...output } = await ask(asked, name, node.model);
    const isWhole = node.former || opensAsAsked(output.text, [node.prompt, node.template]);
    return isWhole ? output : { ...output, text: withoutMarkedReasoning(output.text) };
  };
  for (const [name, node] of Object.entries(nodes)) started.set(name, start(name, node));
  await Promise.allSettled(started.values());
  return Object.fromEntries(await Promise.all([...started].map(async ([name, output]) => [name, await output])));
}

async function call(name: string, run: () => string | Promise<string>): Promise<string> {
  try {
    const text = await run();
    if (typeof text !== "string") throw new TypeError(`it must return text, and returned ${typeof text}`);
    return text;
  } catch (cause) {
    if (cause instanceof ModelError) throw cause; // An outage in a function that asks a model is still an outage.
    throw new Error(`Node "${name}" failed: ${cause instanceof Error ? cause.message : cause}`, { cause });
  }
}
