import { overlapOf } from "../examples/alike.ts";
import type { Session } from "../models/session.ts";
import { compare } from "../optimizers/history.ts";
import type { Prompts } from "../program/nodes.ts";
import { isScored, type Outcome } from "../program/outcome.ts";
import { Scorer } from "../program/scorer.ts";
import { changeOfModel, comparableWith, scorePair } from "../program/served.ts";
import { seeded } from "../statistics/random.ts";
import type { Journal } from "../store/journal.ts";
import type { TestRecord } from "../store/schema.ts";
import type { Verdict } from "../store/verdict.ts";
import { digest } from "../text/digest.ts";
import { hasTried } from "./barren.ts";
import { judgeNotices } from "./diagnosis/judge.ts";
import { promptInUse, type Setup, type TestOptions } from "./setup.ts";
import { againstInUse, verdict } from "./verdict.ts";
import { countLook, nameOfLook } from "./verdict/looks.ts";

type Answers = Pick<TestRecord, "prompts" | "seed" | "best" | "inUse" | "cost">;

/** Makes the looks at the test set. No other part of a run scores those examples. */
export class Tester {
  constructor(private readonly setup: Setup, private readonly journal: Journal, private readonly session: Session) {}

  /** The test of a candidate, which is made only once. */
  async test(options: Required<TestOptions>, id: number = this.journal.history.chosen): Promise<TestRecord> {
    const same = ({ verdict, rescored }: TestRecord) =>
      verdict.passes === options.passes && Boolean(rescored) === options.rescore;
    return this.journal.testsOf(this.#prompts(id)).findLast(same) ?? await this.#look(options, id);
  }

  /** Asks again for the unscored examples of the best prompt's test. That is no further look. */
  async retry(): Promise<void> {
    const { chosen } = this.journal.history;
    const stored = this.journal.testsOf(this.#prompts(chosen)).at(-1);
    if (!stored?.verdict.unscored && !stored?.inUse?.flat().some((outcome) => !isScored(outcome))) return;
    await this.#look({ passes: stored.verdict.passes, rescore: stored.rescored ?? false }, chosen, stored);
  }

  #prompts(id: number): Prompts {
    return this.journal.history.candidates[id]?.prompts ?? this.setup.program.seed;
  }

  async #look(options: Required<TestOptions>, chosen: number, known?: TestRecord): Promise<TestRecord> {
    const { data, program: { metric }, seed } = this.setup;
    const answers = await this.#answer(options, chosen, known);
    const [before, after] = [0, chosen].map((id) => this.journal.history.calibrations.get(id)?.outcomes ?? []);
    const change = changeOfModel([...before, ...answers.seed.flat(), ...answers.best.flat()]);
    if (change) this.session.notify(change);
    const { parent, child } = compare({ outcomes: before }, { outcomes: comparableWith(before, after) }, metric);
    const { test: examples, leaked } = overlapOf(data);
    const isLook = chosen !== 0 || answers.inUse;
    const { look, runs } = isLook ? known?.verdict ?? this.#count(answers) : { look: 0, runs: undefined };
    const results = {
      ...answers,
      examples,
      leaked,
      metric,
      candidate: chosen,
      look,
      runs,
      tried: hasTried(this.journal.history),
      calibrationGain: parent === null ? null : child! - parent,
      random: seeded(seed, "bootstrap"),
    };
    const found = verdict(results);
    const notices = [
      ...found.notices!,
      ...judgeNotices(this.setup, answers.seed.flat(), answers.best.flat(), found.gain),
    ];
    const isInUse = digest(answers.prompts) === digest(this.journal.header.inUse?.prompts);
    const inUse = answers.inUse && againstInUse({ ...results, seed: answers.inUse }, isInUse);
    const rescored = options.rescore || undefined;
    return this.journal.append({ kind: "test", ...answers, rescored, verdict: { ...found, notices, inUse } });
  }

  async #answer({ passes, rescore }: Required<TestOptions>, chosen: number, known?: TestRecord): Promise<Answers> {
    const { data: { test }, program } = this.setup;
    const scorer = new Scorer(this.setup, this.session);
    const prompts = this.#prompts(chosen);
    const cost = structuredClone(known?.cost) ?? { seed: {}, best: {} };
    const isAlone = chosen === 0 && !rescore;
    const seed: Outcome[][] = [];
    const best: Outcome[][] = [];
    const inUse: Outcome[][] = [];
    const shipped = promptInUse(this.setup);
    for (let pass = 0; pass < passes; pass++) {
      const own = rescore && pass > 0 ? [digest(this.journal.header.optimizer)] : [];
      const first = { prompts: program.seed, draw: ["test", pass], known: known?.seed[pass], cost: cost.seed };
      const second = { prompts, draw: ["test", pass, ...own], known: known?.best[pass], cost: cost.best };
      const attempt = known && this.journal.tests.length;
      const [before, after = before] = isAlone
        ? [(await scorer.score(program.seed, test, { ...first, label: "Testing the seed prompt" })).outcomes]
        : await scorePair(scorer, [first, second], test, { label: "Testing the seed and the best prompt", attempt });
      seed.push(before);
      best.push(after);
      if (!shipped) continue;
      const third = { prompts: shipped, draw: ["test", pass], known: known?.inUse?.[pass] };
      const label = "Testing the prompt in use";
      const [used] = await scorePair(scorer, [third, { prompts, draw: second.draw, known: after }], test, {
        label,
        attempt,
      });
      inUse.push(used);
    }
    return { prompts, seed, best, ...shipped && { inUse }, cost: isAlone ? { ...cost, best: cost.seed } : cost };
  }

  /** The first tests of a study's runs are one look, which they share evenly, whichever ends first. */
  #count(answers: Answers): Pick<Verdict, "look" | "runs"> {
    const { data, study } = this.setup;
    const earlier = this.journal.tests.filter(({ verdict }) => verdict.look > 0);
    const shared = earlier.length === 0 ? study : undefined;
    const look = countLook(
      this.session.cache!,
      data.test,
      earlier,
      shared?.name ?? nameOfLook(answers),
      this.journal.header.inUse?.looks,
    );
    return { look, runs: shared?.runs };
  }
}
