// How often a verdict claims a gain that is not there, and how often it finds one that is.
import { percent } from "../../lib/text/numbers.ts";
import { claimRate, CONDITIONS } from "../support/conditions.ts";
import { atMost, type Figure } from "./figure.ts";

const NULLS = 400, GAINS = 100, LIFT = 0.15;

export default async function (): Promise<Figure[]> {
  const figures: Figure[] = [], { error } = console;
  using _ = { [Symbol.dispose]: () => console.error = error };
  console.error = () => {}; // Hundreds of runs give the same notices.
  for (const name of Object.keys(CONDITIONS)) {
    const [wrong, found] = [await claimRate(name, 0, NULLS), await claimRate(name, LIFT, GAINS)];
    figures.push(atMost(name, wrong, 0.05, `${percent(wrong)} false claims, and a power of ${found.toFixed(2)}`));
  }
  return figures;
}
