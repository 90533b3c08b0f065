// What is odd about the seed prompt, which takes no call to see.
import { isConversation } from "../../examples/example.ts";
import { blocksIn, unfilledIn } from "../../program/kept.ts";
import { namedFields, request, unnamedColumns } from "../../program/layout.ts";
import { asksModel, type ProgramNode } from "../../program/nodes.ts";
import type { Setup } from "../setup.ts";
import { listed, type Oddity } from "./oddity.ts";
import type { NodeInput } from "../../program/placeholders.ts";

/** The parts of the prompts that go out unfilled, and the columns that do not go out at all. */
export function promptOddities(setup: Setup): Oddity[] {
  return setup.program.app ? [] : [...unfilled(setup), ...unsent(setup)];
}

function unfilled({ program: { nodes }, data: { train: [example] } }: Setup): Oddity[] {
  const calls = Object.values(nodes).filter(asksModel);
  const unfilledOf = (node: typeof calls[number]) => {
    const filled = namedFields(node, sourceFor(node, example));
    return [...unfilledIn(node.prompt, node.placeholders), ...unfilledIn(node.template ?? "", ["prompt", ...filled])];
  };
  const variables = [...new Set(calls.flatMap(unfilledOf))];
  const { former } = calls[0];
  const blocks = calls.flatMap(({ prompt }) => blocksIn(prompt));
  const fate = former ? "sent as written" : "sent as written, and kept by every rewrite";
  const oddities: (Oddity | false)[] = [
    variables.length > 0 && {
      kind: "unfilled",
      message: `No column fills ${listed(variables, 10)} in the prompt. Such a variable is ${fate}.`,
      remedy: former
        ? "This run keeps the rules of version 0.1.0, which fill only {name}. --regrade moves it to today's."
        : "To have it filled, add a column of its name to --input.",
    },
    blocks.length > 0 && {
      kind: "unfilled",
      message: `The prompt has template logic, which is not run: ${listed(blocks)}. It is ${fate}.`,
      remedy: "To score what your application sends, put its result in a column, and name that in the prompt.",
    },
  ];
  return oddities.filter((oddity) => oddity !== false);
}

/** A column reaches the model if changing it changes a request. A function node is given every column. */
function unsent({ program: { nodes }, data: { train: [{ input, column }] } }: Setup): Oddity[] {
  const all = Object.values(nodes);
  if (typeof input === "string" || isConversation(input) || !all.every(asksModel)) return [];
  const reaches = (name: string) =>
    all.some((node) => {
      const source = sourceFor(node, { input, column });
      if (!unnamedColumns(node, source).includes(name)) return true;
      const sent = (text: string) =>
        JSON.stringify(request(node, node.prompt, { ...source, input: { ...input, [name]: text } }));
      return sent("a") !== sent("b");
    });
  const lost = Object.keys(input).filter((name) => !reaches(name));
  if (lost.length === 0) return [];
  return [{
    kind: "unsent",
    message: `The input has ${listed(lost, 10)}, which never reaches the model.`,
    remedy: `Put {${lost[0]}} in the template or the prompt, or leave it out of --input.`,
  }];
}

function sourceFor({ needs }: ProgramNode, { input, column }: NodeInput): NodeInput {
  return { input, column, outputs: Object.fromEntries(needs.map((need) => [need, ""])) };
}
