import type { StrategyName } from "../optimizers/parts/strategies.ts";
import { COLORS, DASHES, type LegendKey, SYMBOLS } from "./figure.ts";

/** How an optimizer is drawn. Colour and shape give its family, and the dash and the fill its place there. */
export interface OptimizerStyle extends Required<LegendKey> {
  family?: string;
}

const FAMILIES: Record<string, Partial<Record<StrategyName, string>>> = {
  "Evidence composition": {
    "failures-only": "Failures-only",
    "natural-mix": "Natural-mix",
    "balanced-mix": "Balanced-mix",
  },
  "Example visibility": {
    "no-examples": "No-examples",
    "no-examples+val": "No-examples+Val",
    "alternating": "Alternating",
  },
  "Judging": { "llm-judge": "LLM-judge" },
  "Knowledge policy": { "no-knowledge": "No-knowledge", "with-knowledge": "With-knowledge" },
};

const strategyStyles = new Map(
  Object.entries(FAMILIES).flatMap(([family, members], i) =>
    Object.entries(members).map(([name, label], j): [string, OptimizerStyle] => [
      name,
      { label, family, color: COLORS[i], symbol: SYMBOLS[i], dash: DASHES[j], hollow: j === 1 },
    ])
  ),
);

/** The style of each optimizer: the paper's families for its nine strategies, and what is left for any others. */
export function stylesOf(optimizers: readonly string[]): (optimizer: string) => OptimizerStyle {
  const others = optimizers.filter((name) => !strategyStyles.has(name));
  const taken = others.length < optimizers.length ? Object.keys(FAMILIES).length : 0;
  const free = COLORS.length - taken;
  return (name) => {
    const i = others.indexOf(name);
    const kind = taken + i % free;
    return strategyStyles.get(name) ??
      {
        label: name,
        color: COLORS[kind],
        symbol: SYMBOLS[kind],
        dash: DASHES[i % DASHES.length],
        hollow: Math.floor(i / free) % 2 === 1,
      };
  };
}
