import { z } from "zod";
import { type Example, SPLITS } from "../examples/example.ts";
import { ending, id, type Loader } from "./benchmark.ts";
import { gitHub } from "./files.ts";
import { orderOfMagnitude, readQuantity } from "./graders/magnitude.ts";

const files = { train: "train", calibration: "val", test: "test" };
const folder = gitHub("allenai/fermi/40c82fc2a4a0bb2087acdebbf28204efaf38573d/data/realFP");
const row = z.object({ question: z.string(), answer: id, context: z.string() });

/** The real Fermi problems (Kalyan and others, 2021). The score ignores units, so each question names its answer's. */
export const fermi: Loader = {
  async load(read) {
    const examples: Example[] = [];
    for (const split of SPLITS) {
      for (const [i, problem] of (await read({ url: `${folder}/${files[split]}_realfp.json` }, row)).entries()) {
        const { value, unit } = readQuantity(problem.answer) ?? { value: 0 };
        if (!(value > 0 && value < Infinity)) continue; // No reply could score above 0.
        const context = problem.context.replace(/^CONTEXT:/, "").split(/=F\d+:/).map((fact) => fact.trim());
        const question = unit ? `${problem.question} (Unit: ${unit})` : problem.question;
        const input = { context: context.filter(Boolean).join("\n"), question };
        examples.push({ id: `${split}-${i + 1}`, input, target: value, split });
      }
    }
    const task = {
      description: "Estimate a quantity that nobody has measured. Each factor of ten off costs a third of the score.",
      prompt: "Estimate the quantity. If a context comes with the question, rely on its figures.",
      template: ending('Finish with a line "Answer: <number>", in the unit that the question names, if any.'),
      metric: orderOfMagnitude(),
    };
    return { task, examples };
  },
};
