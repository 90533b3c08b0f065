import { z } from "zod";
import { inquire } from "../reflection/inquire.ts";
import { insistOnReply, rewrite } from "../reflection/reflect.ts";
import type { Reflection } from "../reflection/reflector.ts";
import { fenced, wholePrompt } from "../reflection/templates.ts";
import { defineOptimizer } from "./define.ts";
import type { Iteration } from "./iteration.ts";
import type { Optimizer, Search } from "./optimizer.ts";
import { conclude } from "./parts/baseline.ts";
import { briefOf } from "./parts/nodes.ts";
import { type PresetOption, SHORT_PROMPT } from "./parts/presets.ts";
import { checkSettings, type ReflectorSettings, reflectorShape } from "./parts/settings.ts";

/** Each repair, with the checks whose findings it acts on. */
const REPAIRS = [
  {
    checks: [
      "Look for two demands in it that no reply could meet at once. Vagueness and repetition do not count.",
      "Does a reply have to take a fixed form, such as a label, a number or JSON? If so, look for anything about " +
      "that form which is left unsaid: names, order, types, or what to give when there is no answer.",
    ],
    template: "Repair the instruction. Where two demands clash, keep the one that serves its purpose. If the form " +
      "of a reply is unclear, end with a section that settles it. Ask for nothing new, and leave the rest as it is.",
  },
  {
    checks: ["If it holds worked examples, look for replies in them that break its own rules."],
    template: "Repair the replies in the instruction's worked examples, so that they obey it. Change nothing else.",
  },
];

const MOST_FINDINGS = 5;
const report = z.object({ findings: z.array(z.string()) });

/**
 * A rewrite by best practices, after the prompt optimizer in OpenAI's cookbook. The reflector checks each prompt for
 * contradictions, an unclear reply format and faulty examples, and repairs what it finds. It sees no data.
 *
 * ```ts
 * import { bestPractices } from "reflectory";
 *
 * const optimizer = bestPractices({ maxWords: 200 });
 * ```
 */
export function bestPractices(options: Partial<ReflectorSettings> & PresetOption = {}): Optimizer {
  const presets = { standard: { temperature: 0, maxTokens: 2048 }, quick: SHORT_PROMPT };
  const settings = checkSettings("bestPractices()", reflectorShape, presets, options);
  return defineOptimizer("best-practices", (search) => iterate(search, settings), {
    guessesLimits: options.maxTokens === undefined,
    iterations: 1,
    settings,
    plan: ({ calibration, nodes }) => ({
      least: { evaluations: 0, reflections: 3 * nodes },
      most: { evaluations: calibration, reflections: 5 * nodes },
      shown: 0,
      maxWords: settings.maxWords,
    }),
  });
}

async function iterate(search: Iteration, settings: ReflectorSettings): Promise<void> {
  const { history: { candidates: [seed] }, step } = search;
  const nodes = Object.keys(seed.prompts);
  const results = await search.all(nodes.map((node) => repair(search, settings, node)));
  const prompts = Object.fromEntries(nodes.map((node, i) => [node, results[i].prompt]));
  step.parents.push(seed.id);
  step.reflections.push(...results.flatMap(({ records }) => records));
  if (nodes.every((node) => prompts[node] === seed.prompts[node])) {
    const failed = step.reflections.filter(({ failure }) => failure).length;
    const cause = failed > 0 ? `${failed} of the reflector's replies could not be used` : "the reflector left it alone";
    return search.stop(`The prompt is unchanged: ${cause}.`);
  }
  const { id } = search.admit(prompts, [seed.id]);
  for (const record of step.reflections) if (record.purpose === "rewrite" && !record.failure) record.candidate = id;
  await conclude(search, [prompts]);
}

/** The second repair checks the prompt that the first has left. */
async function repair(search: Search, { maxWords, ...settings }: ReflectorSettings, node: string) {
  const brief = { ...briefOf(search, search.history.candidates[0], node), maxWords };
  const records: Reflection[] = [];
  for (const [round, { checks, template }] of REPAIRS.entries()) {
    const asking = { ...settings, reflector: search.reflector, node, labels: ["practices", node, round] };
    const reviews = await search.all(checks.map((check) =>
      inquire(asking, "review", [
        `Review this instruction, which was written for an assistant:\n${fenced(brief.prompt)}`,
        check,
        `Reply with JSON: {"findings": [...]}, a sentence for each, and at most ${MOST_FINDINGS}. The list is empty if all is well.`,
      ], report)
    ));
    for (const review of reviews) insistOnReply([review]);
    const lists = reviews.map(({ value }) =>
      (value?.findings ?? []).filter((one) => one.trim()).slice(0, MOST_FINDINGS).map((one) => `- ${one}`)
    );
    records.push(...reviews.map(({ record }, i) => ({ ...record, diagnosis: lists[i].join("\n") || undefined })));
    if (lists.flat().length === 0) continue;
    const form = wholePrompt(`A review of it found:\n${lists.flat().join("\n")}\n\n${template}`);
    const written = await rewrite({ ...asking, brief, evidence: [] }, form);
    insistOnReply([written]);
    records.push(written.record);
    brief.prompt = written.prompt ?? brief.prompt;
  }
  return { prompt: brief.prompt, records };
}
