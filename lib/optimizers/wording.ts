import type { Prompts } from "../program/nodes.ts";
import type { Program } from "../program/task.ts";
import { objection } from "../reflection/brief.ts";

/** Wording as prompts by node, or the reason that it cannot be used. */
export function checkWording(
  wording: string | Prompts,
  { seed, nodes: all }: Pick<Program, "seed" | "nodes">,
): Prompts {
  const nodes = Object.keys(seed);
  const choices = `The tunable nodes are ${nodes.join(", ")}.`;
  const changes = Object.entries(typeof wording === "string" ? { [nodes[0]]: wording } : wording ?? {});
  if (changes.length === 0 || typeof wording === "string" && nodes.length > 1) {
    throw new Error(`Say which node a prompt is for, as in { ${nodes[0]}: "…" }. ${choices}`);
  }
  return Object.fromEntries(changes.map(([node, text]) => {
    if (!nodes.includes(node)) throw new Error(`Cannot change the prompt of "${node}". ${choices}`);
    const prompt = typeof text === "string" ? text.trim() : "";
    const { placeholders, keep: kept } = all[node];
    const fault = prompt === "" ? "It is empty." : objection(prompt, { prompt: seed[node], placeholders, kept });
    if (fault) throw new Error(`Cannot use this prompt${nodes.length > 1 ? ` for "${node}"` : ""}. ${fault}`);
    return [node, prompt];
  }));
}
