// deno-lint-ignore-file no-explicit-any
import { exactMatch, gtbp, openRun, split, workflow } from "reflectory";
import type { GtbpOptions } from "../../lib/optimizers/gtbp.ts";
import type { Nodes } from "../../lib/program/nodes.ts";
import { scripted } from "./scripted.ts";

// A toy in which blame can be traced. An item is of one of three kinds, and the answer is a record of its fields, as in
// "a=a1 b=b1". A node's claims say which fields it copies from the nodes before it, and how it fills in its own.

type Fields = Record<string, string>;
const read = (text: string): Fields => Object.fromEntries([...text.matchAll(/(\w)=(\w+)/g)].map((m) => [m[1], m[2]]));
const write = (fields: Fields) => Object.entries(fields).sort().map((pair) => pair.join("=")).join(" ");
const copied = (prompt: string) => [...prompt.match(/Copy ([a-z]+)\./)?.[1] ?? ""];
const after = (text: string, name: string) => text.match(new RegExp(`^${name}: (.*)`, "m"))![1];

/** A sound prompt for a node that fills in some fields and copies others. */
export function promptFor(own: string, copies = ""): string {
  const rules = [...own].flatMap((field) => [0, 1, 2].map((kind) => `For kind${kind}, ${field} is ${field}${kind}.`));
  return [...copies ? [`Copy ${copies}.`] : [], ...rules].join("\n");
}

export const chain = {
  first: { prompt: promptFor("a") },
  second: { prompt: promptFor("b", "a"), needs: ["first"] },
  third: { prompt: promptFor("c", "ab"), needs: ["second"] },
};

export const diamond = {
  top: { prompt: promptFor("ab") },
  left: { prompt: promptFor("c", "a"), needs: ["top"] },
  right: { prompt: promptFor("d", "b"), needs: ["top"] },
  bottom: { prompt: promptFor("e", "abcd"), needs: ["left", "right"] },
};

/** The nodes, with the rule for one field wrong on kind 1. */
export function withFault(nodes: Nodes, field: string): Nodes {
  const spoil = (node: any) => ({
    ...node,
    ...node.prompt && { prompt: node.prompt.replace(`is ${field}1.`, "is wrong.") },
  });
  return Object.fromEntries(Object.entries(nodes).map(([name, node]) => [name, spoil(node)]));
}

/** A node, which does just what its claims say. */
export function follower({ messages: [{ content: prompt }, { content: input }] }: any): string {
  const given = read(input), rules = prompt.matchAll(new RegExp(`For ${input.match(/kind\d/)}, (\\w) is (\\w+)`, "g"));
  return write(
    Object.fromEntries([
      ...copied(prompt).map((field) => [field, given[field]]),
      ...[...rules].map((m: any) => m.slice(1)),
    ]),
  );
}

/** Which of GTBP's questions a request is. */
export function questionOf({ messages: [{ content }] }: any): "start" | "invert" | "merge" | "update" {
  const shape = content.split("\n").at(-1);
  return /"claims"/.test(shape)
    ? "start"
    : /"target"/.test(shape)
    ? "merge"
    : /"revisions"|"addition"/.test(shape)
    ? "update"
    : "invert";
}

/** A reflector that reasons from the message alone: it does not know the right rules, or where the fault is. */
export function reasoner(request: any): string {
  const text: string = request.messages[0].content;
  const answers = {
    start: () => ({
      claims: [...Array(Number(text.match(/list of (\d+) claims/)![1])).keys()].map((i) => `Advice ${i}.`),
    }),
    invert() {
      const target = read(after(text, "Target output")), copies = copied(text);
      return Object.fromEntries([...text.matchAll(/^Message from "(\w+)": (.*)/gm)].map(([, name, message]) => {
        const fields = Object.entries(read(message));
        return [
          name,
          write(Object.fromEntries(fields.map(([f, value]) => [f, copies.includes(f) ? target[f] : value]))),
        ];
      }));
    },
    merge() {
      const output = read(after(text, "Output"));
      const wishes = [...text.matchAll(/^Wanted by .*/gm)].flatMap(([line]) => Object.entries(read(line)));
      return {
        target: write({ ...output, ...Object.fromEntries(wishes.filter(([f, value]) => value !== output[f])) }),
      };
    },
    update: () => ({
      revisions: [...text.matchAll(/^(\d+)\. For (kind\d), (\w) is (\w+)/gm)].flatMap(
        ([, claim, kind, field, value]) => {
          const seen = text.split(/^Case \d+ /m).slice(1).find((part) => part.match(/kind\d/)?.[0] === kind);
          const wanted = seen && read(after(seen, "Target output"))[field];
          return wanted && wanted !== value
            ? [{ claim: Number(claim), text: `For ${kind}, ${field} is ${wanted}.` }]
            : [];
        },
      ),
    }),
  };
  return JSON.stringify(answers[questionOf(request)]());
}

/** A run of GTBP on some nodes, from their own claims. The answer has the given fields. */
export function worldRun(folder: string, nodes: Nodes, fields: string, settings: GtbpOptions = {}, options: any = {}) {
  const examples = Array.from({ length: 90 }, (_, i) => ({
    id: `${i}`,
    input: `item ${i} of kind${i % 3}`,
    target: [...fields].map((field) => `${field}=${field}${i % 3}`).join(" "),
  }));
  return openRun(folder, {
    task: workflow({ metric: exactMatch(), nodes }),
    data: split(examples),
    optimizer: gtbp({ start: "prompts", iterations: 2, ...settings }),
    model: scripted(follower),
    reflector: scripted(reasoner, { identity: { reflector: true } }),
    ...options,
  });
}
