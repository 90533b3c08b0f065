import { overlapOf } from "../examples/alike.ts";
import { inputText, type Splits, targetText } from "../examples/example.ts";
import { type Budget, withMargin } from "../models/meter.ts";
import { type Model, roughTokens } from "../models/model.ts";
import { dollarsFor } from "../models/usage.ts";
import type { Plan, PlannedWork } from "../optimizers/optimizer.ts";
import { isScored, outputText } from "../program/outcome.ts";
import { callsPerExample } from "../program/task.ts";
import { templates } from "../reflection/templates.ts";
import type { Journal } from "../store/journal.ts";
import { usageSeen } from "./usage-seen.ts";
import { promptInUse, type Setup } from "./setup.ts";
import { appCalls, meanTokens as mean, nodeCalls } from "./task-calls.ts";

/** From "no child passes the gate" to "one does in every iteration". */
export interface EstimateRange {
  least: number;
  most: number;
}

/**
 * What the rest of a run will take, the test included. Calls are counted. Tokens are guessed from lengths of
 * text, and then corrected by what the replies so far have used.
 */
export interface Estimate {
  iterations: number;
  calls: EstimateRange;
  tokens: EstimateRange;
  /** Null unless each model has a price, or the server has said what it charges. */
  dollars: EstimateRange | null;
  warnings: string[];
}

/** The guess at a rewritten prompt's length, in tokens. */
const REWRITE = 300;

/** A diagnosis says the same with a figure. */
export function smallTestWarning({ test }: Splits): string {
  return `With ${test.length} test examples, only a very large gain can be shown.`;
}

/** What the optimizer says of its work on these examples. */
export function planOf({ optimizer, data, program: { nodes: parts, seed } }: Setup): Plan {
  const nodes = Object.keys(seed).length;
  return optimizer.plan({ train: data.train.length, calibration: data.calibration.length, nodes, parts });
}

/** The calls that the test will take. For a program, that is known only once its seed has been scored. */
export function testCalls(setup: Setup, journal: Pick<Journal, "history">): () => number {
  const { program, data, test: { passes } } = setup;
  const answers = (promptInUse(setup) ? 3 : 2) * passes * data.test.length;
  let known: number | undefined;
  return () => {
    const seed = journal.history.calibrations.get(0);
    const calls = known ?? Math.ceil(answers * callsPerExample(program, seed));
    if (seed) known = calls;
    return calls;
  };
}

/** The cost of finishing and testing a run, without sending anything. Retries and cache hits are not counted. */
export function estimate(
  setup: Setup,
  { history, spent }: Pick<Journal, "history" | "spent">,
  tested: boolean,
): Estimate {
  const { data, optimizer, program, reflector, budget, test: { passes, rescore } } = setup;
  const plan = planOf(setup);
  // A run that extends another scores the prompt in use too.
  const more = Number(promptInUse(setup) !== undefined);
  const seed = history.steps.length === 0 ? (1 + more) * data.calibration.length : 0;
  const used = seed + history.evaluations;
  const stepsOf = ({ evaluations }: PlannedWork) => {
    const afforded = plan.budget === undefined ? Infinity : Math.ceil((plan.budget - used) / Math.max(1, evaluations));
    return history.done ? 0 : Math.max(0, Math.min(optimizer.iterations - history.iterations, afforded));
  };
  const iterations = Math.max(stepsOf(plan.least), stepsOf(plan.most));

  const answered = history.calibrations.get(0)?.outcomes.filter(isScored);
  const output = mean(
    answered?.map(outputText) ?? data.train.map(({ target }) => targetText(target ?? "x".repeat(700))),
  );
  const perExample = callsPerExample(program, history.calibrations.get(0));
  const calls = program.app ? appCalls(setup, perExample, output) : nodeCalls(setup, output, answered);
  const rewrite = plan.maxWords ? 1.4 * plan.maxWords : REWRITE;
  const shots = Math.min(
    plan.shotTokens ?? 0,
    data.train.length * (mean(data.train.map(({ input }) => inputText(input))) + output),
  );
  const shown = mean(data.train.map((example) => JSON.stringify(example.input))) + 2 * output + 25;

  const seen = usageSeen(history, spent, calls, program.metric.calls ?? 0);
  // A model that thinks before it answers will do so before it grades or rewrites.
  const thought = calls.some(({ model }) => model.name === reflector.name) ? seen.thought : 0;

  const costOf = ({ evaluations, reflections }: PlannedWork, growth: number) => {
    type Line = [model: Pick<Model, "price">, calls: number, input: number, output: number];
    const lines: Line[] = [
      ...calls.map((
        { model, times, input, output, grows },
      ): Line => [
        model,
        times * evaluations,
        seen.inputScale * (input + grows * (growth > 0 ? growth + shots : 0)),
        output + seen.thought,
      ]),
      [
        reflector,
        evaluations * (program.metric.calls ?? 0),
        seen.judge?.input ?? shown + 80,
        seen.judge?.output ?? 60 + thought,
      ],
      [
        reflector,
        reflections,
        growth + (seen.reflector?.input ?? roughTokens(templates.neutral + program.layout.prompt) + plan.shown * shown),
        seen.reflector?.output ?? rewrite + thought,
      ],
    ];
    const sum = (f: (line: Line) => number) => lines.reduce((total, line) => total + f(line), 0);
    return {
      calls: Math.round(sum(([, calls]) => calls)),
      tokens: Math.round(sum(([, calls, input, output]) => calls * (input + output))),
      dollars: sum(([{ price }, calls, input, output]) =>
        calls * (dollarsFor({ input, output }, price) ?? (input + output) * seen.dollarsPerToken)
      ),
    };
  };
  const whole = (work: PlannedWork, tests: number, growth: number, steps = stepsOf(work)) => {
    const searched = (key: keyof PlannedWork) =>
      steps * work[key] + (steps > 0 && history.iterations === 0 && plan.first?.[key] || 0);
    return costOf({
      evaluations: seed + searched("evaluations") + (tested && iterations === 0 ? 0 : tests * data.test.length),
      reflections: searched("reflections"),
    }, growth);
  };
  const least = whole(plan.least, (rescore ? 2 * passes - 1 : passes) + more * passes, 0);
  const most = whole(plan.most, (2 + more) * passes, rewrite);
  // Under a budget of evaluations, lean iterations are more in number, and may cost more.
  const range = (key: keyof typeof most) => ({
    least: Math.min(least[key], most[key]),
    most: Math.max(least[key], most[key]),
  });

  const warnings = (["calls", "tokens", "dollars"] satisfies (keyof Budget)[]).flatMap((cap) => {
    const kept = cap === "calls" && iterations > 0 ? testCalls(setup, { history })() : 0;
    const left = (budget[cap] ?? Infinity) - spent[cap] - (withMargin(kept) - kept);
    if (!(range(cap).most > left)) return [];
    const fixed = whole(plan.most, (2 + more) * passes, rewrite, 0)[cap];
    const opening = `The cap of ${budget[cap]} ${cap}`;
    if (fixed > left) return [`${opening} is too low to score the seed and test a new prompt.`];
    const sure = Math.floor(stepsOf(plan.most) * (left - fixed) / (range(cap).most - fixed));
    return [
      `${opening} may stop the search after ${sure} of its ${iterations} iterations, to leave room for the test.`,
    ];
  });
  if (plan.guessed && iterations > 0) {
    warnings.push(`The optimizer "${optimizer.name}" has no plan, so the cost of its iterations is a guess.`);
  }
  if (program.app && !answered) warnings.push("A program's calls are a guess until its seed has been scored.");
  if (data.test.length < 30) warnings.push(smallTestWarning(data));
  const { size: leaked } = overlapOf(data).leaked;
  if (leaked > 0 && !tested) {
    warnings.push(
      `${leaked} of the ${data.test.length} test examples nearly repeat a training or calibration example, so the ` +
        "verdict cannot count on them. Keep such examples on one side, as split() does with { nearDuplicates: true }.",
    );
  }
  const dollars = Number.isNaN(most.dollars) ? null : range("dollars");
  return { iterations, calls: range("calls"), tokens: range("tokens"), dollars, warnings };
}
