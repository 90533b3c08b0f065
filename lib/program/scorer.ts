import type { Example } from "../examples/example.ts";
import { adopted } from "../models/adopt.ts";
import { type AnyModel, type ChatRequest, isLostCall, isModel, type Model, ModelError } from "../models/model.ts";
import type { Progress, Session } from "../models/session.ts";
import { type Cost, count, type Role } from "./cost.ts";
import { forward } from "./forward.ts";
import { grade } from "./grade.ts";
import type { Prompts } from "./nodes.ts";
import { isScored, type Outcome, type Scores, scoresOf } from "./outcome.ts";
import { compile, type Program, type Task } from "./task.ts";

/** What it takes to score a task's prompts, as a user gives it. */
export interface ScoringOptions {
  task: Task;
  model: AnyModel;
  /** The model that rewrites prompts, and that a judge asks unless it has its own: by default, the same. */
  reflector?: AnyModel;
  /** Decides every random choice: 0 by default. */
  seed?: number;
}

/** The same, checked and complete. */
export interface ScoringSetup {
  model: Model;
  reflector: Model;
  seed: number;
  program: Program;
}

/** Checks the models, and the task against its examples, before anything is spent. */
export function setUpScoring(options: ScoringOptions, examples: readonly Example[], former?: boolean): ScoringSetup {
  const { task, model, reflector = model, seed = 0 } = options;
  for (const [name, given] of Object.entries({ model, reflector })) {
    if (!isModel(given)) {
      throw new TypeError(
        `The work needs a '${name}', such as endpoint(), embedded() or defineModel() makes, or a language model of the AI SDK`,
      );
    }
  }
  return { program: compile(task, examples, former), model: adopted(model), reflector: adopted(reflector), seed };
}

/** One pass of some prompts over some examples. */
export interface Pass {
  /** What the user is told is going on. */
  label: string;
  /** With the seed, these name the sample: a pass under the same ones gets the same replies. */
  draw: readonly unknown[];
  /** Earlier outcomes on the same examples. Those that have a score are kept, and not asked for again. */
  known?: readonly Outcome[];
  /** Each reply is added to this. */
  cost?: Cost;
  /** Asks for the probabilities of the labels too, where the output is one label. */
  chances?: boolean;
}

/** Some prompts, with their pass. */
export interface Side extends Omit<Pass, "label"> {
  prompts: Prompts;
}

/** Fewer examples than this cannot tell a server that is down from a few that always fail. */
const FEW = 5;

/** Answers and grades examples, for a run, an evaluation, an ablation or an experiment. */
export class Scorer {
  constructor(private readonly setup: ScoringSetup, readonly session: Session) {}

  /** An example that cannot be answered is unscored, but a server that is down stops the work. */
  async score(prompts: Prompts, examples: readonly Example[], pass: Pass): Promise<Scores> {
    const tick = this.#progress(pass.label, examples.length);
    const answer = this.#answerer(prompts, examples, pass);
    const outcomes = await this.session.all(examples.map(async (_, i) => tick(await answer(i))));
    return scoresOf(outcomes, this.setup.program.metric);
  }

  /** The outcomes of several prompts, which take turns on each example, so that a server's bad minute hits them alike. */
  async scoreInTurn(sides: readonly Side[], examples: readonly Example[], label: string): Promise<Outcome[][]> {
    const tick = this.#progress(label, sides.length * examples.length, false);
    const answers = sides.map(({ prompts, ...pass }) => this.#answerer(prompts, examples, pass, true));
    const jobs = examples.flatMap((_, i) => answers.map(async (answer) => tick(await answer(i))));
    const outcomes = await this.session.all(jobs);
    return sides.map((_, side) => outcomes.filter((_, i) => i % sides.length === side));
  }

  /** Starts a bar, and gives the function that moves it on by one outcome. */
  #progress(label: string, total: number, withMean: boolean = true): (outcome: Outcome) => Outcome {
    const progress: Progress = { label, done: 0, total };
    const scored = { n: 0, sum: 0 };
    this.session.report({ ...progress });
    return (outcome) => {
      progress.done++;
      if (withMean && isScored(outcome)) {
        scored.sum += outcome.score;
        progress.mean = scored.sum / ++scored.n;
      }
      this.session.report({ ...progress });
      return outcome;
    };
  }

  #answerer(
    prompts: Prompts,
    examples: readonly Example[],
    pass: Omit<Pass, "label">,
    inOrder?: boolean,
  ): (index: number) => Promise<Outcome> {
    const known = new Map(pass.known?.filter(isScored).map((outcome) => [outcome.example, outcome]));
    const outages = new Set<number>();
    return async (i) => {
      const example = examples[i];
      try {
        return known.get(example.id) ?? await this.session.attend(this.#answer(prompts, example, pass, inOrder));
      } catch (cause) {
        if (!isLostCall(cause)) throw cause;
        if (cause.kind === "outage" && isDown(outages.add(i), examples.length)) {
          throw new ModelError("fatal", `The server seems to be down. Run again to resume. ${cause.message}`, {
            cause,
          });
        }
        return { kind: "unscored", example: example.id, reason: cause.message };
      }
    };
  }

  async #answer(prompts: Prompts, example: Example, pass: Omit<Pass, "label">, inOrder?: boolean): Promise<Outcome> {
    const { session, setup: { program, model, reflector, seed } } = this;
    const { draw, cost = {}, chances } = pass;
    const names: [label: string, model: string][] = [];
    const ask = async (role: Role, model: AnyModel, request: ChatRequest, label: string) => {
      const reply = await session.ask(model, request, [seed, ...draw, label].join("/"), inOrder);
      count(cost, role, reply.usage);
      if (reply.model) names.push([label, reply.model]);
      return reply;
    };
    const weighed = chances && Object.keys(program.nodes).at(-1);
    const askNode = (request: ChatRequest, node: string, own: AnyModel = model) =>
      ask("task", own, node === weighed ? withChances(request) : request, node);
    const askJudge = (request: ChatRequest, label: string, own: AnyModel = reflector) =>
      ask("judge", own, request, label);
    const trace = await forward(program.nodes, prompts, example, askNode, () => session.check());
    session.check();
    const score = await grade(program.metric, example, trace, askJudge, session.signal);
    const served = names.length > 0 && { servedBy: Object.fromEntries(names.sort()) };
    return { kind: "scored", example: example.id, ...score, trace, ...served };
  }
}

function withChances(request: ChatRequest): ChatRequest {
  const { format } = request;
  return format && "labels" in format && !format.several
    ? { ...request, format: { ...format, chances: true } }
    : request;
}

/** Most examples have failed, or each of the first few. */
function isDown(outages: ReadonlySet<number>, examples: number): boolean {
  return outages.size >= FEW && (2 * outages.size > examples || [...Array(FEW).keys()].every((i) => outages.has(i)));
}
