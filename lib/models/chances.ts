import { sum } from "simple-statistics";

/** One token of a reply, with the likeliest tokens at its place and their probabilities. The end of a reply is "". */
export interface TokenChoice {
  token: string;
  likeliest: readonly (readonly [token: string, probability: number])[];
}

/** How many tokens are read at each place. OpenAI gives no more. */
export const LIKELIEST = 20;

/**
 * Each label's chance of being the reply, from the tokens that the model weighed along the reply that it gave. A token
 * that it passed over is shared evenly by the labels which go on that way, and one that fits no label is left out.
 * There is no result if the reply does not begin like any label.
 */
export function labelChances(
  labels: readonly string[],
  choices: readonly TokenChoice[],
): Record<string, number> | undefined {
  const plain = (text: string) => text.trimStart().toLowerCase();
  const chances = new Map(labels.map((label) => [label, 0]));
  const share = (among: readonly string[], chance: number) =>
    among.forEach((label) => chances.set(label, chances.get(label)! + chance / among.length));
  let open = labels;
  let written = "";
  let reached = 1;
  for (const { token, likeliest } of choices) {
    const after = (next: string) =>
      open.filter((label) =>
        next === "" ? plain(label) === plain(written) : plain(label).startsWith(plain(written + next))
      );
    if (open.length === 1 || after(token).length === 0) break;
    const fitting = likeliest.filter(([next]) => after(next).length > 0);
    const total = sum(fitting.map(([, probability]) => probability));
    const passedOver = fitting.filter(([next, probability]) => next !== token && probability > 0);
    for (const [next, probability] of passedOver) share(after(next), reached * probability / total);
    reached *= 1 - sum(passedOver.map(([, probability]) => probability / total));
    open = after(token);
    written += token;
  }
  if (plain(written) === "") return undefined;
  share(open, reached);
  const rounded = [...chances].map(([label, chance]): [string, number] => [label, Number(chance.toFixed(4))]);
  return Object.fromEntries(rounded.filter(([, chance]) => chance > 0));
}
