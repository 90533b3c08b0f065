import { z } from "zod";
import { type Example, exampleSchema, inputKey, inputText } from "../../examples/example.ts";
import { inquire } from "../../reflection/inquire.ts";
import { insistOnReply } from "../../reflection/reflect.ts";
import type { Reflection } from "../../reflection/reflector.ts";
import { fenced } from "../../reflection/templates.ts";
import { sample } from "../../statistics/random.ts";
import type { Search } from "../optimizer.ts";
import type { ReflectorSettings } from "../parts/settings.ts";
import { shapeOf } from "./shape.ts";

/** How often an example is asked for before it is given up. */
export const TRIES = 3;

/** The training examples that are shown, for the form of an example. */
export const SAMPLES = 3;

const opinion = z.object({ reason: z.string(), sound: z.boolean() });
const json = ({ input, target }: Example) => JSON.stringify({ input, target });

/** Has the reflector invent an example and check it. Each new try is told why those before it were turned down. */
export async function invent(
  search: Search,
  { temperature, maxTokens }: ReflectorSettings,
  index: number,
): Promise<{ example?: Example; records: Reflection[] }> {
  const { train, reflector, history, description } = search;
  const { prompts } = history.candidates[0];
  const samples = sample(train, SAMPLES, search.random("samples", index));
  const model = samples.at(-1)!;
  const shape = shapeOf({ input: model.input, target: model.target }, train) as z.ZodType<Partial<Example>>;
  const task = [
    `An assistant has this task:\n${fenced([description, ...Object.values(prompts)].filter(Boolean).join("\n\n"))}`,
    `Here are real examples of it, with the right answer as "target":\n${samples.map(json).join("\n")}`,
  ];
  const records: Reflection[] = [];
  const complaints: string[] = [];
  const evidence = samples.map(({ id }) => id);

  for (let attempt = 0; attempt < TRIES; attempt++) {
    const asking = { reflector, node: Object.keys(prompts).at(-1)!, maxTokens, labels: ["synthetic", index, attempt] };
    const made = await inquire({ ...asking, temperature }, "example", [
      ...task,
      ...complaints.map((complaint) => `An earlier try was turned down: ${complaint}`),
      "Invent one more, about something else. Reply with JSON that has the same fields as the last example.",
    ], shape);
    insistOnReply([made]);
    const example = { ...made.value, id: `synthetic-${index + 1}`, column: model.column } as Example;
    const failure = made.record.failure ?? await flawOf(search, example, model);
    records.push({ ...made.record, evidence, failure });
    if (failure) {
      complaints.push(failure);
      continue;
    }
    const review = await inquire({ ...asking, temperature: 0 }, "review", [
      ...task,
      `This one was invented:\n${json(example)}`,
      'Could it be a real example, and is its answer right? Reply with JSON: {"reason": one sentence, "sound": true or false}.',
    ], opinion);
    insistOnReply([review]);
    records.push({ ...review.record, evidence, diagnosis: review.value?.reason });
    if (review.value?.sound) return { example, records };
    if (review.value) complaints.push(review.value.reason);
  }
  return { records };
}

/** What can be found wrong with an example without asking anyone. */
async function flawOf({ train, metric }: Search, example: Example, model: Example): Promise<string | undefined> {
  if (!exampleSchema.safeParse(example).success || inputText(example.input).trim() === "") return "It has no input.";
  if (train.some((real) => inputKey(real) === inputKey(example))) return "It repeats a real example.";
  // A target that the metric cannot read would stop the run. A metric that needs a judge fails alike on a real one.
  const error = async (one: Example) => {
    try {
      await metric.score("", one);
    } catch (cause) {
      return String((cause as Error)?.message ?? cause);
    }
  };
  const [invented, real] = [await error(example), await error({ ...model, id: example.id })];
  return invented !== real ? invented : undefined;
}
