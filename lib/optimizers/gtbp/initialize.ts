import { z } from "zod";
import type { Example } from "../../examples/example.ts";
import type { Prompts } from "../../program/nodes.ts";
import { mustStay } from "../../program/kept.ts";
import { type Brief, objection } from "../../reflection/brief.ts";
import { copiedSpans } from "../../reflection/copies.ts";
import { ECHOED, isEcho } from "../../reflection/echo.ts";
import type { JsonAnswer } from "../../reflection/inquire.ts";
import { sample } from "../../statistics/random.ts";
import { asClaim } from "./claims.ts";
import { consult, type Context, type NodeQuestion } from "./consult.ts";
import { nodeBriefOf } from "./node.ts";
import { claimsFromCases, claimsFromPrompts } from "./templates.ts";

/** How the first claims are made. */
export interface Start {
  claims: number;
  batch: number;
  /** An example's right answer, if it has one. */
  reference(example: Example): Promise<string | undefined>;
}

/**
 * Writes each tunable node's first claims: from a batch of its own, but for the output node, whose claims come from
 * those of the others. A node whose reply is of no use keeps its prompt, and every node keeps the lines that it must.
 */
export async function initialize(
  context: Context,
  seed: Prompts,
  { claims: count, batch, reference }: Start,
): Promise<{ prompts: Prompts; answers: JsonAnswer<string>[] }> {
  const { search } = context;
  const prompts = { ...seed };
  const subjects = Object.keys(seed).map((node) => nodeBriefOf(context, seed, node));
  const ask = async (subject: typeof subjects[number], question: Pick<NodeQuestion<unknown>, "evidence" | "write">) => {
    const { name: node } = subject;
    const prompt = seed[node];
    const { record, value, lost } = await consult(context, {
      purpose: "start",
      node,
      wanted: z.object({ claims: z.array(z.string()).length(count) }),
      accepted: z.object({ claims: z.array(z.string()).refine((claims) => claims.some(asClaim), "It has no claim") }),
      ...question,
    });
    if (!value) return { record, lost };
    const kept = keptLines({ ...subject, prompt });
    const written: string[] = [];
    const refused: string[] = [];
    for (const [i, claim] of [...new Set(value.claims.map(asClaim))].filter(Boolean).entries()) {
      const fault = i >= count
        ? `Only ${count} were asked for.`
        : isEcho(claim) && ECHOED || objection([...written, claim, ...kept].join("\n"), { ...subject, prompt });
      if (fault) refused.push(`Claim ${i + 1}: ${fault}`);
      else written.push(claim);
    }
    if (written.length > 0) prompts[node] = [...written, ...kept].join("\n");
    const copies = copiedSpans(prompts[node], question.evidence?.map(({ example }) => example) ?? [], prompt);
    return { record: { ...record, copies, refused }, value: prompts[node] };
  };

  const last = subjects.length > 1 ? subjects.find(({ isOutput }) => isOutput) : undefined;
  const earlier = subjects.filter((subject) => subject !== last);
  const answers = await search.all(earlier.map(async (subject, place) => {
    const examples = sample(search.train, batch, search.random("first claims", subject.name));
    const evidence = await Promise.all(examples.map(async (example) => {
      return { example, output: "", score: 0, feedback: await reference(example) ?? "(not given)" };
    }));
    return ask(subject, { evidence, write: (cases) => claimsFromCases(subject, count, place, cases) });
  }));
  if (last) {
    const others = earlier.map(({ name }): [string, string] => [name, prompts[name]]);
    answers.push(await ask(last, { write: () => claimsFromPrompts(last, count, others) }));
  }
  return { prompts, answers };
}

/** The lines that hold a placeholder, or any part of a kept span. */
function keptLines(brief: Brief): string[] {
  const stays = mustStay(brief.prompt, brief);
  return [...brief.prompt.matchAll(/[^\n]*\n?/g)]
    .filter(({ 0: line, index: start }) => stays({ start, end: start + line.length }))
    .map(([line]) => line.replace(/\n$/, ""));
}
