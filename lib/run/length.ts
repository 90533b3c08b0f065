import type { History } from "../optimizers/history.ts";
import { withoutTurns } from "../program/turns.ts";
import type { RunHeader } from "../store/schema.ts";
import { counted } from "../text/numbers.ts";
import { wordCount } from "../text/words.ts";

/** That the best prompt is over the optimizer's cap on words, if it is. `racing()` nests the settings that it wraps. */
export function lengthNotice({ optimizer: { settings } }: RunHeader, { candidates, chosen }: History): string[] {
  const { optimizer: wrapped, maxWords = wrapped?.maxWords } = Object(settings);
  if (typeof maxWords !== "number" || candidates.length === 0) return [];
  const words = Math.max(...Object.values(withoutTurns(candidates[chosen].prompts)).map(wordCount));
  if (words <= maxWords) return [];
  return [
    `The best prompt has ${counted(words, "word")}, over the cap of ${maxWords}. The search has found none within ` +
    "the cap that scores well enough.",
  ];
}
