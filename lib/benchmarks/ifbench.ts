import { z } from "zod";
import { id, type Loader, texts } from "./benchmark.ts";
import { gitHub } from "./files.ts";
import { constraintsMet } from "./graders/ifbench.ts";

const source = { url: gitHub("allenai/IFBench/main/data/IFBench_test.jsonl") };
const kwargs = z.array(z.record(z.string(), z.json()));
const row = z.object({ key: id, prompt: z.string(), instruction_id_list: texts, kwargs })
  .refine((row) => row.kwargs.length === row.instruction_id_list.length, "expected kwargs for each instruction")
  .transform(({ key, prompt, instruction_id_list, kwargs }) => ({
    id: key,
    input: prompt,
    target: instruction_id_list.map((id, i) => {
      return { id, args: Object.fromEntries(Object.entries(kwargs[i]).filter(([, value]) => value !== null)) };
    }),
  }));

/** IFBench (Pyatkin and others, 2025). Each request sets its own format, so the task adds none. */
export const ifBench: Loader = {
  variants: ["strict", "loose"],
  load: async (read, { variant }) => ({
    task: {
      description: "Reply to a request that sets one or two unusual constraints, which a program checks on the reply.",
      prompt: "Do what the user asks, and keep to every constraint that they set.",
      metric: constraintsMet({ loose: variant === "loose" }),
    },
    examples: await read(source, row),
  }),
};
