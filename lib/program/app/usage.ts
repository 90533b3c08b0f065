// Which of a program's prompts its calls have held.
import { isScored, type Outcome, type Scored } from "../outcome.ts";

/** Where a prompt stood in the first call that held it, if any did. */
export function placeOf(prompt: string, outcome: Outcome): string | undefined {
  const calls = isScored(outcome) ? Object.values(outcome.trace) : [];
  return calls.find(({ prompts = {} }) => Object.hasOwn(prompts, prompt))?.prompts?.[prompt];
}

/** Whether any call was seen at all. A program that takes no `fetch` shows none. */
export function showsCalls(outcomes: readonly Outcome[]): boolean {
  return outcomes.filter(isScored).some(({ trace }) => Object.values(trace).some(({ prompts }) => prompts));
}

/** Those of some prompts that no call has held, if calls were seen. */
export function unusedOf(prompts: readonly string[], outcomes: readonly Outcome[]): string[] {
  return showsCalls(outcomes) ? prompts.filter((name) => !outcomes.some((outcome) => placeOf(name, outcome))) : [];
}

/** For the reflector: the calls that held a prompt, the results of the tools that they called, and the logs. */
export function storyOf(prompt: string, { trace }: Scored): string {
  const entries = Object.entries(trace).slice(0, -1);
  return entries.flatMap(([name, { text, prompts }]) => {
    if (!prompts) return `log: ${text}`;
    if (Object.hasOwn(prompts, prompt)) return `(${name})\n${text}`;
    return toolResults(text);
  }).join("\n");
}

/** What a program has fetched, as far as its trace shows: its tools' results and its logs. */
export function gatheredIn(trace: Scored["trace"]): string[] {
  return Object.values(trace).slice(0, -1).flatMap(({ text, prompts }) => prompts ? toolResults(text) : text);
}

function toolResults(call: string): string[] {
  return call.split(/\n(?=(?:tool|user|assistant|system|developer|\S+ replied): )/).filter((turn) =>
    turn.startsWith("tool: ")
  );
}
