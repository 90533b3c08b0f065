import { type Example, targetText } from "../examples/example.ts";
import type { Budget } from "../models/meter.ts";
import { cost, type Model, roughTokens } from "../models/model.ts";
import { templates } from "../reflection/templates.ts";
import type { Work } from "../workflow/optimizer.ts";
import { isScored, outputText } from "../workflow/step.ts";
import { request } from "../workflow/task.ts";
import type { Journal } from "./journal.ts";
import type { Setup } from "./setup.ts";

/** From "no child passes the gate" to "one does in every iteration". */
export interface Range {
  least: number;
  most: number;
}

/** What the rest of a run will take, the test included. Calls are counted, and tokens guessed from lengths of text. */
export interface Estimate {
  iterations: number;
  calls: Range;
  tokens: Range;
  /** Null unless each model has a price. */
  dollars: Range | null;
  warnings: string[];
}

/** The guess at a rewritten prompt's length, in tokens. */
const REWRITE = 300;

/** The cost of finishing and testing a run, without sending anything. Retries and cache hits are not counted. */
export function estimate(setup: Setup, { history, spent }: Journal, tested: boolean): Estimate {
  const { data, optimizer, program, model, reflector, budget, test: { passes, rescore } } = setup;
  const iterations = history.done ? 0 : Math.max(0, optimizer.iterations - history.iterations);
  const plan = optimizer.plan({ train: data.train.length, calibration: data.calibration.length });
  const mean = (texts: string[]) => texts.reduce((sum, text) => sum + roughTokens(text), 0) / texts.length;
  const sent = (example: Example) => JSON.stringify(request(program.layout, program.layout.prompt, example));
  const replies = history.calibrations.get(0)?.outcomes.filter(isScored).map(outputText);
  const input = mean(data.train.map(sent)), rewrite = plan.maxWords ? 1.4 * plan.maxWords : REWRITE;
  const output = mean(replies ?? data.train.map(({ target }) => targetText(target ?? "x".repeat(700))));
  const shown = mean(data.train.map((example) => JSON.stringify(example.input))) + 2 * output + 25;

  const costOf = ({ evaluations, reflections }: Work, growth: number) => {
    const parts: [Model, number, number, number][] = [
      [model, evaluations, input + growth, output],
      [reflector, evaluations * (program.metric.calls ?? 0), shown + 80, 60],
      [
        reflector,
        reflections,
        roughTokens(templates.neutral + program.layout.prompt) + growth + plan.shown * shown,
        rewrite,
      ],
    ];
    const sum = (f: (part: typeof parts[number]) => number) => parts.reduce((total, part) => total + f(part), 0);
    return {
      calls: sum(([, calls]) => calls),
      tokens: Math.round(sum(([, calls, input, output]) => calls * (input + output))),
      dollars: sum(([{ price }, calls, input, output]) => calls * (cost({ input, output }, price) ?? NaN)),
    };
  };
  const seed = history.steps.length === 0 ? data.calibration.length : 0;
  const whole = (work: Work, tests: number, growth: number, steps = iterations) =>
    costOf({
      evaluations: seed + steps * work.evaluations + (tested && iterations === 0 ? 0 : tests * data.test.length),
      reflections: steps * work.reflections,
    }, growth);
  const least = whole(plan.least, rescore ? 2 * passes - 1 : passes, 0), most = whole(plan.most, 2 * passes, rewrite);
  const range = (key: keyof typeof most) => ({ least: least[key], most: most[key] });

  const warnings = (["calls", "tokens", "dollars"] satisfies (keyof Budget)[]).flatMap((cap) => {
    const left = (budget[cap] ?? Infinity) - spent[cap];
    if (!(most[cap] > left)) return [];
    const fixed = whole(plan.most, 2 * passes, rewrite, 0)[cap], opening = `The cap of ${budget[cap]} ${cap}`;
    if (fixed > left) return [`${opening} is too low to score the seed and test a new prompt.`];
    const sure = Math.floor(iterations * (left - fixed) / (most[cap] - fixed));
    return [
      `${opening} may stop the search after ${sure} of its ${iterations} iterations, to leave room for the test.`,
    ];
  });
  if (data.test.length < 30) {
    warnings.push(`With ${data.test.length} test examples, only a very large gain can be shown.`);
  }
  const dollars = Number.isNaN(most.dollars) ? null : range("dollars");
  return { iterations, calls: range("calls"), tokens: range("tokens"), dollars, warnings };
}
