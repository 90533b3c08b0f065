import type { Example } from "../examples/example.ts";
import { CutOff } from "../models/reply-limit.ts";
import type { Session } from "../models/session.ts";
import { checkProposal } from "../optimizers/check.ts";
import { calibration } from "../optimizers/history.ts";
import type { Search } from "../optimizers/optimizer.ts";
import { type Candidate, emptyProposal, type Evaluation, isOutraced, type Step } from "../optimizers/step.ts";
import { checkWording } from "../optimizers/wording.ts";
import { inputOf } from "../program/blueprint.ts";
import { type Cost, count } from "../program/cost.ts";
import type { Prompts } from "../program/nodes.ts";
import { type Pass, Scorer } from "../program/scorer.ts";
import { changeOfModel } from "../program/served.ts";
import { notesText } from "../reflection/notes.ts";
import { seeded } from "../statistics/random.ts";
import type { Journal } from "../store/journal.ts";
import { digest } from "../text/digest.ts";
import { IN_USE } from "./candidates.ts";
import { appOddities, checkAppWorks } from "./diagnosis/app.ts";
import { inWords } from "./diagnosis/oddity.ts";
import type { RunEvent } from "./events.ts";
import type { Setup } from "./setup.ts";
import type { History } from "../optimizers/history.ts";
import { withoutMarkedReasoning } from "../models/reasoning.ts";
import { type Scores, scoresOf } from "../program/outcome.ts";

/** Makes the steps of a journal, in one stretch of work. */
export class Stepper {
  /** The cost of the step that is being made. */
  #cost: Cost = {};

  readonly scorer: Scorer;

  constructor(
    readonly setup: Setup,
    private readonly journal: Journal,
    readonly session: Session,
    private readonly emit: (event: RunEvent) => void,
  ) {
    this.scorer = new Scorer(setup, session);
  }

  /** The seed's calibration, once it has one. */
  get seedScores(): Scores | undefined {
    return this.journal.history.calibrations.get(0);
  }

  /** Calibrates the seed, and then any prompt in use that the run goes on from, unless that has been done. */
  async seed(): Promise<Step> {
    const seed = this.journal.history.steps[0] ?? await this.#calibrateSeed();
    const { header: { inUse }, history } = this.journal;
    const step = emptyProposal(0, [0]);
    if (inUse) history.admit(step, inUse.prompts, [0]);
    const [candidate] = step.candidates;
    if (!candidate) return seed;
    Object.assign(candidate, { change: IN_USE, demonstrations: inUse!.demonstrations });
    const evaluations = [await this.#calibrate(candidate)];
    this.append({ kind: "edit", iteration: 0, ...step, evaluations, accepted: [candidate.id], chosen: candidate.id });
    return seed;
  }

  async #calibrateSeed(): Promise<Step> {
    const { history } = this.journal;
    const step = emptyProposal(0);
    const scores = await this.#calibrate(history.admit(step, this.setup.program.seed, []));
    if (scores.status === "dropped") {
      const { reason } = scores.outcomes.find((outcome) => outcome.kind === "unscored")!;
      throw new Error(
        `The seed prompt was scored on only ${scores.n} of ${scores.outcomes.length} examples. ${reason}`,
      );
    }
    if (this.setup.program.app) {
      checkAppWorks(this.setup.program, scores.outcomes);
      for (const oddity of appOddities(this.setup.program, scores.outcomes)) this.session.notify(inWords(oddity));
    }
    return this.append({ kind: "seed", iteration: 0, ...step, evaluations: [scores] });
  }

  /** The seed's scores on its first calibration examples. Its calibration finds those replies in the cache. */
  async sample(count: number): Promise<Scores> {
    const { program: { seed, metric }, data, optimizer } = this.setup;
    const known = this.journal.history.steps[0]?.evaluations[0].outcomes;
    if (known) return scoresOf(known.slice(0, count), metric);
    const pass = { label: "Trying the seed prompt", draw: ["calibration"], chances: optimizer.usesChances };
    return await this.scorer.score(seed, data.calibration.slice(0, count), pass);
  }

  /** One iteration of the optimizer. */
  async search(): Promise<Step> {
    await this.seed();
    const { optimizer, program } = this.setup;
    const { history } = this.journal;
    const proposal = checkProposal(
      await optimizer.step(this.#searchOf(history)),
      history,
      program,
      optimizer.name,
    );
    return this.append({ ...proposal, kind: "search", iteration: history.iterations + 1 });
  }

  /** What the optimizer is given for the next iteration. */
  #searchOf(history: History): Search {
    const { program, data, reflector, seed, optimizer } = this.setup;
    const iteration = history.iterations + 1;
    const last = history.steps.findLast(({ kind }) => kind === "search");
    const reflecting = { label: `Iteration ${iteration}: reflecting`, done: 0, total: 0 };
    const tick = (key: "done" | "total") => this.session.report({ ...reflecting, [key]: ++reflecting[key] });
    return {
      iteration,
      history,
      memo: structuredClone(
        history.iterations === 0 && optimizer.name === "joint" ? this.journal.header.inUse?.memo : last?.memo,
      ),
      description: program.layout.description,
      placeholders: program.nodes[Object.keys(program.seed).at(-1)!].placeholders,
      nodes: program.nodes,
      inputOf: (node, example, outcome) => inputOf(program.layout, node, example, outcome?.trace),
      train: data.train,
      calibration: data.calibration,
      metric: program.metric,
      reflector: {
        contextTokens: reflector.contextTokens,
        notes: notesText(this.journal.notes, iteration, data),
        ask: async (request, ...labels) => {
          tick("total");
          const draw = [seed, "reflector", ...labels].join("/");
          const reply = await this.session.ask(reflector, request, draw)
            .catch((error) => error instanceof CutOff ? error.reply : Promise.reject(error)) // It is an unusable rewrite.
            .finally(() => tick("done"));
          count(this.#cost, "reflector", reply.usage);
          return { ...reply, text: withoutMarkedReasoning(reply.text) };
        },
      },
      evaluate: async ({ id, prompts }, examples, ...labels) => {
        const split = data.calibration.includes(examples[0]) ? "calibration" : "train";
        const label = `Iteration ${iteration}: trying ${id === undefined ? "a rewrite" : `candidate ${id}`}`;
        const scores = await this.scorer.score(prompts, examples, {
          label,
          draw: [split, ...labels],
          cost: this.#cost,
          chances: optimizer.usesChances,
        });
        return { ...scores, ...split === "calibration" && { split } };
      },
      calibrate: (candidate) => this.#calibrate(candidate),
      all: (jobs) => this.session.all(jobs),
      notify: (message) => this.session.notify(message),
      random: (...labels) => seeded(seed, ...labels),
    };
  }

  /** A user's own prompts, in place of those of the best candidate, calibrated like any other. */
  async edit(wording: string | Prompts): Promise<Step> {
    const changes = checkWording(wording, this.setup.program);
    await this.seed();
    const { history } = this.journal;
    const step = emptyProposal(history.chosen, [history.chosen]);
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
    return this.append({ kind: "edit", iteration: history.iterations, ...step, chosen });
  }

  /** Asks again for the unscored examples of the calibrations, and for no others. */
  async retry(): Promise<void> {
    const { history } = this.journal;
    const step = emptyProposal(history.chosen);
    const examples = new Map(this.setup.data.calibration.map((example) => [example.id, example]));
    for (const earlier of history.calibrations.values()) {
      const { candidate, n, outcomes } = earlier;
      if (n === outcomes.length || isOutraced(earlier)) continue;
      const asked = outcomes.map(({ example }) => examples.get(example)!);
      const again = await this.#calibrate(history.candidates[candidate], outcomes, asked);
      if (again.n > n) step.evaluations.push(again);
    }
    if (step.evaluations.length > 0) {
      this.append({
        kind: "retry",
        iteration: history.iterations,
        ...step,
        chosen: history.after(step, this.setup.program.metric),
      });
    }
  }

  #prompts(id: number): Prompts {
    return this.journal.history.candidates[id].prompts;
  }

  async #calibrate(
    { id, prompts }: Candidate,
    known?: Pass["known"],
    examples: readonly Example[] = this.setup.data.calibration,
  ): Promise<Evaluation> {
    const label = id === 0 ? "Scoring the seed prompt" : `Calibrating candidate ${id}`;
    const scores = await this.scorer.score(prompts, examples, {
      label,
      draw: ["calibration"],
      known,
      cost: this.#cost,
      chances: this.setup.optimizer.usesChances,
    });
    return calibration(id, scores, this.setup.data.calibration.length);
  }

  /** Stores a step, with the cost of the calls that were made for it. */
  append(step: Step): Step {
    const stored = this.journal.append({ cost: this.#cost, ...step });
    this.#cost = {};
    this.emit({ kind: "step", step: stored });
    const evaluations = [this.journal.history.steps[0], stored].flatMap((one) => one.evaluations);
    const change = changeOfModel(evaluations.flatMap(({ outcomes }) => outcomes));
    if (change) this.session.notify(change);
    return stored;
  }
}
