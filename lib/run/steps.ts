import type { Example } from "../examples/example.ts";
import type { Session } from "../models/session.ts";
import { calibration, compare } from "../optimizers/history.ts";
import {
  type Candidate,
  emptyProposal,
  type Evaluation,
  isOutraced,
  type Scores,
  type Step,
} from "../optimizers/step.ts";
import { type Cost, count } from "../program/cost.ts";
import type { Prompts } from "../program/forward.ts";
import { inputOf } from "../program/nodes.ts";
import { type Pass, score } from "../program/scorer.ts";
import { seeded } from "../statistics/random.ts";
import type { Journal } from "../store/journal.ts";
import type { Test } from "../store/schema.ts";
import { digest } from "../text/digest.ts";
import { checkEdit } from "./edit.ts";
import type { RunEvent } from "./screen.ts";
import type { Setup, TestOptions } from "./setup.ts";
import { verdict } from "./verdict.ts";

/** Makes the entries of a journal, in one stretch of work. */
export class Stepper {
  /** The cost of the step that is being made. */
  #cost: Cost = {};

  constructor(
    private readonly setup: Setup,
    private readonly journal: Journal,
    readonly session: Session,
    private readonly emit: (event: RunEvent) => void,
  ) {}

  /** Calibrates the seed, unless that has been done. */
  async seed(): Promise<Step> {
    const { history } = this.journal, step = emptyProposal(0);
    if (history.steps.length > 0) return history.steps[0];
    const scores = await this.#calibrate(history.admit(step, this.setup.program.seed, []));
    if (scores.status === "dropped") {
      const { reason } = scores.outcomes.find((outcome) => outcome.kind === "unscored")!;
      throw new Error(
        `The seed prompt was scored on only ${scores.n} of ${scores.outcomes.length} examples. ${reason}`,
      );
    }
    return this.#append({ kind: "seed", iteration: 0, ...step, evaluations: [scores] });
  }

  /** One iteration of the optimizer. */
  async search(): Promise<Step> {
    await this.seed();
    const { setup: { optimizer, program, data, reflector, seed }, journal: { history }, session } = this;
    const iteration = history.iterations + 1, tally = { done: 0, total: 0 };
    const tick = (key: keyof typeof tally) => {
      tally[key]++;
      this.emit({ kind: "progress", label: `Iteration ${iteration}: reflecting`, ...tally });
    };
    const proposal = await optimizer.step({
      iteration,
      history,
      memo: history.steps.findLast(({ kind }) => kind === "search")?.memo,
      description: program.layout.description,
      placeholders: program.parts[Object.keys(program.seed).at(-1)!].placeholders,
      nodes: program.parts,
      inputOf: (node, example, outcome) => inputOf(program.layout, node, example, outcome?.trace),
      train: data.train,
      calibration: data.calibration,
      metric: program.metric,
      reflector: {
        contextTokens: reflector.contextTokens,
        ask: async (request, ...labels) => {
          tick("total");
          const draw = [seed, "reflector", ...labels].join("/");
          const reply = await session.ask(reflector, request, draw).finally(() => tick("done"));
          count(this.#cost, "reflector", reply.usage);
          return reply;
        },
      },
      evaluate: async ({ id, prompts }, examples, ...labels) => {
        const split = data.calibration.includes(examples[0]) ? "calibration" : "train";
        const label = `Iteration ${iteration}: trying ${id === undefined ? "a rewrite" : `candidate ${id}`}`;
        const scores = await this.#score(label, prompts, examples, [split, ...labels]);
        return { ...scores, ...split === "calibration" && { split } };
      },
      calibrate: (candidate) => this.#calibrate(candidate),
      all: (jobs) => session.all(jobs),
      random: (...labels) => seeded(seed, ...labels),
    });
    return this.#append({ kind: "search", iteration, ...proposal });
  }

  /** A user's own prompts, in place of those of the best candidate, calibrated like any other. */
  async edit(wording: string | Prompts): Promise<Step> {
    const changes = checkEdit(wording, this.setup.program);
    await this.seed();
    const { history } = this.journal, step = emptyProposal(history.chosen, [history.chosen]);
    // Running the same cell again adds nothing, even if the other nodes have moved on since.
    const earlier = history.steps.find(({ kind, parents: [parent], accepted: [made] }) =>
      kind === "edit" && digest({ ...this.#prompts(parent), ...changes }) === digest(this.#prompts(made))
    );
    if (earlier) return earlier;
    const best = history.candidates[history.chosen];
    const candidate = history.admit(step, { ...best.prompts, ...changes }, step.parents);
    step.accepted.push(candidate.id);
    for (const rival of new Set([candidate, best])) {
      const known = history.calibrations.get(rival.id)?.outcomes; // A race may have stopped short.
      if (known?.length !== this.setup.data.calibration.length) {
        step.evaluations.push(await this.#calibrate(rival, known));
      }
    }
    const chosen = history.after(step, this.setup.program.metric);
    return this.#append({ kind: "edit", iteration: history.iterations, ...step, chosen });
  }

  /** Asks again for the unscored examples alone: those of the calibrations, then those of the best prompt's test. */
  async retry(): Promise<void> {
    const { history } = this.journal, step = emptyProposal(history.chosen);
    const examples = new Map(this.setup.data.calibration.map((example) => [example.id, example]));
    for (const earlier of history.calibrations.values()) {
      const { candidate, n, outcomes } = earlier;
      if (n === outcomes.length || isOutraced(earlier)) continue;
      const asked = outcomes.map(({ example }) => examples.get(example)!);
      const again = await this.#calibrate(history.candidates[candidate], outcomes, asked);
      if (again.n > n) step.evaluations.push(again);
    }
    if (step.evaluations.length > 0) {
      this.#append({
        kind: "retry",
        iteration: history.iterations,
        ...step,
        chosen: history.after(step, this.setup.program.metric),
      });
    }
    const { chosen } = this.journal.history, stored = this.journal.testsOf(this.#prompts(chosen)).at(-1);
    if (stored?.verdict.unscored) {
      await this.#test({ passes: stored.verdict.passes, rescore: stored.rescored ?? false }, chosen, stored);
    }
  }

  /** The test of a candidate, which is made only once. */
  async test(options: Required<TestOptions>, id: number = this.journal.history.chosen): Promise<Test> {
    const same = ({ verdict, rescored }: Test) =>
      verdict.passes === options.passes && Boolean(rescored) === options.rescore;
    return this.journal.testsOf(this.#prompts(id)).findLast(same) ?? await this.#test(options, id);
  }

  #prompts(id: number): Prompts {
    return this.journal.history.candidates[id]?.prompts ?? this.setup.program.seed;
  }

  async #test({ passes, rescore }: Required<TestOptions>, chosen: number, known?: Test): Promise<Test> {
    const { setup: { data, program, seed }, journal: { header, history: { calibrations }, tests } } = this;
    const cost = structuredClone(known?.cost) ?? { seed: {}, best: {} };
    const run = async (side: "seed" | "best", prompts: Prompts) => {
      const outcomes = [], label = `Testing the ${side} prompt`;
      for (let pass = 0; pass < passes; pass++) {
        const own = rescore && side === "best" && pass > 0 ? [digest(header.optimizer)] : [];
        const more = { known: known?.[side][pass], cost: cost[side] };
        outcomes.push((await this.#score(label, prompts, data.test, ["test", pass, ...own], more)).outcomes);
      }
      return outcomes;
    };
    const before = await run("seed", program.seed), once = chosen === 0 && !rescore;
    const after = once ? before : await run("best", this.#prompts(chosen));
    const { parent, child } = compare(
      calibrations.get(0) ?? { outcomes: [] },
      calibrations.get(chosen) ?? { outcomes: [] },
      program.metric,
    );
    const outcomes = { seed: before, best: after };
    return this.journal.append({
      kind: "test",
      prompts: this.#prompts(chosen),
      ...outcomes,
      rescored: rescore || undefined,
      cost: once ? { ...cost, best: cost.seed } : cost,
      verdict: verdict({
        ...outcomes,
        examples: data.test,
        metric: program.metric,
        candidate: chosen,
        look: chosen === 0 ? 0 : known?.verdict.look ?? 1 + Math.max(0, ...tests.map(({ verdict }) => verdict.look)),
        calibrationGain: parent === null ? null : child! - parent,
        random: seeded(seed, "bootstrap"),
      }),
    });
  }

  async #calibrate(
    { id, prompts }: Candidate,
    known?: Pass["known"],
    examples: readonly Example[] = this.setup.data.calibration,
  ): Promise<Evaluation> {
    const label = id === 0 ? "Scoring the seed prompt" : `Calibrating candidate ${id}`;
    const scores = await this.#score(label, prompts, examples, ["calibration"], { known });
    return calibration(id, scores, this.setup.data.calibration.length);
  }

  #score(
    label: string,
    prompts: Prompts,
    examples: readonly Example[],
    labels: unknown[],
    { known, cost = this.#cost }: Pick<Pass, "known" | "cost"> = {},
  ): Promise<Scores> {
    const { program, model, reflector, seed } = this.setup;
    return score({ ...program, model, reflector, session: this.session }, prompts, examples, {
      draw: [seed, ...labels].join("/"),
      known,
      cost,
      progress: (progress) => this.emit({ kind: "progress", label, ...progress }),
    });
  }

  #append(step: Step): Step {
    const stored = this.journal.append({ ...step, cost: this.#cost });
    this.#cost = {};
    this.emit({ kind: "step", step: stored });
    return stored;
  }
}
