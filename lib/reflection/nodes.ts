import { type Example, inputText } from "../examples/example.ts";
import { isScored, type Outcome } from "../workflow/step.ts";
import { type Observation, observations } from "./evidence.ts";

/** What one node of a workflow was given and what it said, with the score and the feedback of the whole. */
export function nodeObservations(
  outcomes: readonly Outcome[],
  examples: readonly Example[],
  node: string,
): Observation[] {
  const scored = outcomes.filter(isScored);
  return observations(scored, examples).map((seen, i) => {
    const { trace } = scored[i], names = Object.keys(trace), earlier = names.slice(0, names.indexOf(node));
    const input = [inputText(seen.example.input), ...earlier.map((name) => `${name}: ${trace[name].text}`)].join("\n");
    const example = { ...seen.example, input };
    if (node === names.at(-1)) return { ...seen, example };
    const feedback = `A later step gave the final answer, ${JSON.stringify(seen.output)}. ${seen.feedback}`;
    return { ...seen, example, output: trace[node].text, feedback };
  });
}
