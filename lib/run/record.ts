import type { Input, Splits } from "../examples/example.ts";
import type { Spending } from "../models/meter.ts";
import type { Message } from "../models/model.ts";
import type { Candidate, Step } from "../optimizers/step.ts";
import { nodesOf, seedOf } from "../program/blueprint.ts";
import { request } from "../program/layout.ts";
import { layoutUnder, withoutTurns } from "../program/turns.ts";
import type { Note } from "../reflection/notes.ts";
import type { Journal } from "../store/journal.ts";
import { readNotices, readStop } from "../store/notices.ts";
import { type RunHeader, taskOf, type TestRecord } from "../store/schema.ts";
import {
  type Ablation,
  type Attribution,
  type Pruning,
  readAblations,
  type SentenceTable,
} from "../store/sentence-results.ts";
import type { Verdict } from "../store/verdict.ts";
import { digest } from "../text/digest.ts";
import { checkOptions } from "../text/options.ts";
import { hasTried, wasteNotice } from "./barren.ts";
import { candidatesOf, type RunCandidate } from "./candidates.ts";
import type { Screen } from "./screen.ts";
import { seedSentence } from "./verdict/words.ts";
import { lengthNotice } from "./length.ts";

/** How the reflector's rewrites fared. */
export interface ProposalCounts {
  asked: number;
  /** Those that gave a usable prompt. */
  parsed: number;
  /** The candidates that were let through to calibration, with those that needed no rewrite. */
  accepted: number;
}

/** Which messages `run.messages()` gives. */
export interface MessageOptions {
  node?: string;
  prompt?: string;
  /** The outputs of the nodes that it needs, as `run.trace()` gives them. */
  outputs?: Readonly<Record<string, string>>;
}

/** Which of a run's prompts an analysis is of. */
export interface PromptChoice {
  /** By default, the best. */
  candidate?: number;
  /** One node of a workflow: by default, all that are tuned. */
  node?: string;
}

/** A run's candidate by its id, or its best. */
export function candidateOf(run: RunRecord, id: number = run.best.id): RunCandidate {
  const { candidates } = run;
  if (Number.isInteger(id) && candidates[id]) return candidates[id];
  throw new RangeError(`The run has no candidate ${id}: its ids go from 0 to ${candidates.length - 1}.`);
}

/** The latest test of a run's best prompt. */
export function testOf({ tests, best }: RunRecord): TestRecord | undefined {
  const key = digest(best.prompts);
  return tests.findLast(({ prompts }) => digest(prompts) === key);
}

/** The one node that is named, or else all that are tuned. */
export function tunedNodes({ prompts }: Candidate, node?: string): string[] {
  const nodes = Object.keys(withoutTurns(prompts));
  if (node === undefined || nodes.includes(node)) return node === undefined ? nodes : [node];
  throw new RangeError(`No node "${node}" has a prompt that is tuned. Choose from ${nodes.join(", ")}.`);
}

/** Where a run shows itself. */
export type RunScreen = Screen<RunRecord>;

/** A run as far as its folder tells, which needs no model to read. */
export class RunRecord {
  /** The error that ended the latest work in this process, if one did. The report tells it. */
  failure?: string;

  constructor(protected readonly journal: Journal, protected readonly screen: RunScreen) {
    screen.present(this, { kind: "run", run: this });
  }

  get folder(): string {
    return this.journal.folder;
  }

  /** The task, the optimizer, the models and the seed. */
  get settings(): Omit<RunHeader, "data"> {
    const { data: _, ...settings } = this.journal.header;
    return settings;
  }

  get data(): Splits {
    return this.journal.header.data;
  }

  /** The history, beginning with the seed's calibration. */
  get steps(): readonly Step[] {
    return this.journal.history.steps.map((step) => this.screen.present(step, { kind: "step", step, run: this }));
  }

  /** The iterations spent. */
  get iterations(): number {
    return this.journal.history.iterations;
  }

  /** Every prompt that the run has seen, by id. */
  get candidates(): readonly RunCandidate[] {
    return candidatesOf(this.journal.history, seedOf(this.settings.task))
      .map((candidate) => this.screen.present(candidate, { kind: "candidate", candidate, run: this }));
  }

  /** The optimizer's choice: for most, the candidate with the best calibration score, the earlier winning a tie. */
  get best(): RunCandidate {
    return this.candidates[this.journal.history.chosen];
  }

  get proposals(): ProposalCounts {
    const steps = this.journal.history.steps.filter(({ kind }) => kind === "search");
    const rewrites = steps.flatMap((step) => step.reflections).filter(({ purpose }) =>
      purpose === "rewrite" || purpose === "start"
    );
    const parsed = rewrites.filter(({ candidate }) => candidate !== undefined);
    return { asked: rewrites.length, parsed: parsed.length, accepted: steps.flatMap((step) => step.accepted).length };
  }

  get spent(): Spending {
    return this.journal.spent;
  }

  /** Every look at the test set, oldest first. */
  get tests(): readonly TestRecord[] {
    return this.journal.tests;
  }

  /** What the user has told the reflector, oldest first. */
  get notes(): readonly Note[] {
    return this.journal.notes;
  }

  /** The verdict on the best candidate, if it has been tested. */
  get verdict(): Verdict | undefined {
    const test = testOf(this);
    return test && this.told(test.verdict);
  }

  /** What bears on the result, from the whole life of the run: a cap that ended the search, or a server's habits. */
  get caveats(): string[] {
    const { header, history } = this.journal;
    return [...readNotices(this.folder, this.iterations), ...wasteNotice(history), ...lengthNotice(header, history)];
  }

  /** If a cap ended the search, the sentence that says so. */
  get stop(): string | undefined {
    return readStop(this.folder, this.iterations);
  }

  /** A stored verdict, in the light of the search as it stands now. */
  protected told(stored: Verdict): Verdict {
    const sentence = stored.finding === "unchanged"
      ? seedSentence(stored, hasTried(this.journal.history))
      : stored.sentence;
    const verdict = { ...stored, sentence, notices: [...stored.notices ?? [], ...this.caveats] };
    return this.screen.present(verdict, { kind: "verdict", verdict });
  }

  /** What `attribute()` last found, of any candidate or of this one. */
  attribution(candidate?: number): SentenceTable<Attribution> {
    return this.#stored(readAblations(this.folder, "attribution"), "attribute()", candidate);
  }

  /** What `prune()` last cut, from any candidate or from this one. */
  pruning(candidate?: number): SentenceTable<Pruning> {
    return this.#stored(readAblations(this.folder, "pruning"), "prune()", candidate);
  }

  #stored<T extends Ablation>(results: T[], maker: string, id?: number): SentenceTable<T> {
    const keys = new Set(
      (id === undefined ? this.candidates : [candidateOf(this, id)]).map(({ prompts }) => digest(prompts)),
    );
    const result = results.findLast(({ prompts }) => keys.has(digest(prompts)));
    if (result) return this.screen.tabulate(result);
    const remedy = this.settings.redacted
      ? "It is a recording, without the examples that this needs."
      : `Open it with openRun(), and call ${maker}.`;
    const which = id === undefined ? "" : ` for candidate ${id}`;
    throw new Error(`The run in ${this.folder} has no result of ${maker}${which}. ${remedy}`);
  }

  /**
   * The messages for an input, exactly as they would be scored: under the best prompt, unless another is given. In a
   * workflow they are the last model call's, or those of `node`; an output that is not given stays as `{name}`.
   */
  messages(input: Input, options: string | MessageOptions = {}): Message[] {
    if (typeof options === "string") return this.messages(input, { prompt: options });
    checkOptions("messages()", options, ["node", "prompt", "outputs"]);
    if (this.settings.task.app) throw new Error("A program makes its own messages. Its prompts are `best.prompts`.");
    const nodes = nodesOf(taskOf(this.settings));
    const calls = Object.keys(nodes).filter((name) => "prompt" in nodes[name]);
    const { node = calls.at(-1)!, prompt, outputs: known } = options;
    const layout = nodes[node];
    if (!calls.includes(node) || !("prompt" in layout)) {
      throw new RangeError(`No node "${node}" calls a model. Choose from ${calls.join(", ")}.`);
    }
    const outputs = Object.fromEntries(layout.needs.map((need) => [need, known?.[need] ?? `{${need}}`]));
    const source = { input, column: this.data.train[0].column, outputs };
    const { prompts } = this.best;
    const text = prompt ?? (layout.frozen ? layout.prompt : prompts[node]);
    return request(layoutUnder(layout, prompts, node), text, source).messages;
  }
}
