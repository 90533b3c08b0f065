import type { Example } from "../examples/example.ts";
import { adopted } from "../models/adopt.ts";
import { defineModel } from "../models/define.ts";
import {
  type AnyModel,
  type ChatRequest,
  isLostCall,
  isModel,
  type Model,
  ModelError,
  type Reply,
} from "../models/model.ts";
import type { Progress, Session } from "../models/session.ts";
import type { Usage } from "../models/usage.ts";
import type { AppReply } from "./app/gateway.ts";
import { type AppResult, AppRunner } from "./app/runner.ts";
import { type Cost, count, type Role } from "./cost.ts";
import { forward } from "./forward.ts";
import { grade } from "./grade.ts";
import type { Prompts } from "./nodes.ts";
import { isScored, type Outcome, type Scores, scoresOf } from "./outcome.ts";
import { compile, type Program, type Task } from "./task.ts";

/** What it takes to score a task's prompts, as a user gives it. */
export interface ScoringOptions {
  task: Task;
  /** A `program()` has a client of its own, and needs only one of the two models. */
  model?: AnyModel;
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
  /** It runs the task, if that is a user's program. */
  runner?: AppRunner;
}

/** Checks the models, and the task against its examples, before anything is spent. */
export function setUpScoring(options: ScoringOptions, examples: readonly Example[], former?: boolean): ScoringSetup {
  const { task, seed = 0 } = options;
  const { model = task?.app && (options.reflector ?? ABSENT), reflector = model } = options;
  const [own, other] = Object.entries({ model, reflector }).map(([name, given]) => {
    if (isModel(given)) return adopted(given);
    const makers = "endpoint(), embedded() or defineModel() makes, or a language model of the AI SDK";
    throw new TypeError(`The work needs a '${name}', such as ${makers}`);
  });
  const program = compile(task, examples, former);
  return {
    program,
    model: own,
    reflector: other,
    seed,
    runner: program.app && new AppRunner(program.app, [own, other]),
  };
}

/** A program can be scored with no model of ours, unless its metric asks one. */
const ABSENT = modelNamed("none");

/** A model that only has a name, for a program to be given. */
export function modelNamed(name: string): Model {
  const message = "The work asks a model besides the program's own, to rewrite or to judge. Give it a 'reflector'.";
  return defineModel({ name, send: () => Promise.reject(new ModelError("fatal", message)) });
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
  /** Hears what each of the task's own calls used, and which model it was asked of. */
  heard?(usage: Usage, model: string): void;
}

/** Some prompts, with their pass. */
export interface Side extends Omit<Pass, "label"> {
  prompts: Prompts;
  /** Its own task and model, where they are not the scorer's. */
  setup?: ScoringSetup;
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
    const answers = sides.map(({ prompts, setup, ...pass }) =>
      this.under(setup).#answerer(prompts, examples, pass, true)
    );
    const jobs = examples.flatMap((_, i) => answers.map(async (answer) => tick(await answer(i))));
    const outcomes = await this.session.all(jobs);
    return sides.map((_, side) => outcomes.filter((_, i) => i % sides.length === side));
  }

  /** A scorer of the same session. */
  under(setup: ScoringSetup = this.setup): Scorer {
    return new Scorer(setup, this.session);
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
    const { session, setup: { program, reflector } } = this;
    const asker = this.#asker(pass, inOrder);
    const { trace, fault } = await this.#run(prompts, example, pass, asker);
    session.check();
    const askJudge = (request: ChatRequest, label: string, own: AnyModel = reflector) =>
      asker.ask("judge", own, request, label);
    const score = await grade(program.metric, example, { trace, fault }, askJudge, session.signal);
    const served = asker.names.length > 0 && { servedBy: Object.fromEntries(asker.names.sort()) };
    return { kind: "scored", example: example.id, ...score, trace, ...served };
  }

  async #run(
    prompts: Prompts,
    example: Example,
    pass: Omit<Pass, "label">,
    { ask, record }: Asker,
  ): Promise<AppResult> {
    const { session, setup: { program: { nodes }, runner, model, seed } } = this;
    if (runner) {
      const heard = (name: string, reply: AppReply) => record("task", name, name, reply);
      return await runner.run(session, { prompts, example, draw: [seed, ...pass.draw].join("/"), heard });
    }
    const weighed = pass.chances && Object.keys(nodes).at(-1);
    const askNode = (request: ChatRequest, node: string, own: AnyModel = model) =>
      ask("task", own, node === weighed ? withChances(request) : request, node);
    return { trace: await forward(nodes, prompts, example, askNode, () => session.check()) };
  }

  #asker({ draw, cost = {}, heard }: Omit<Pass, "label">, inOrder?: boolean): Asker {
    const names: Asker["names"] = [];
    const record: Asker["record"] = (role, model, label, reply) => {
      count(cost, role, reply.usage);
      if (role === "task") heard?.(reply.usage, model);
      if (reply.model) names.push([label, reply.model]);
    };
    const ask: Asker["ask"] = async (role, model, request, label) => {
      const reply = await this.session.ask(model, request, [this.setup.seed, ...draw, label].join("/"), inOrder);
      record(role, adopted(model).name, label, reply);
      return reply;
    };
    return { ask, record, names };
  }
}

/** Makes the calls of one example, and keeps their books. */
interface Asker {
  ask(role: Role, model: AnyModel, request: ChatRequest, label: string): Promise<Reply>;
  record(role: Role, model: string, label: string, reply: Pick<Reply, "usage" | "model">): void;
  /** The model that the server named for each label. */
  names: [label: string, model: string][];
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
