import { z } from "zod";
import type { Example } from "../examples/example.ts";
import { type Prompts, promptsText } from "../program/nodes.ts";
import { type Observation, observations } from "../reflection/evidence.ts";
import { insistOnReply, rewrite } from "../reflection/reflect.ts";
import { withOwnLimits } from "../reflection/reflector.ts";
import { wholePrompt } from "../reflection/templates.ts";
import { sample } from "../statistics/random.ts";
import { asJson, isJson, isRecord } from "../text/json.ts";
import { NEAREST } from "../text/options.ts";
import type { Search } from "./optimizer.ts";
import type { CallOrder } from "./parts/call-order.ts";
import { atNode, briefOf, nodeInTurn, reaching } from "./parts/nodes.ts";
import { lookUp, type ReflectorSettings, reflectorShape } from "./parts/settings.ts";
import { type Candidate, emptyProposal, type Proposal } from "./step.ts";
import { checkWording } from "./wording.ts";
import { restored } from "../reflection/restore.ts";

/** How `rewrite()` asks. The temperature is 1 by default, and the limit on the reply grows from 2,048 tokens. */
export interface RewriteRequest extends Partial<ReflectorSettings> {
  /** Cases to show the reflector, from `observe()`. */
  evidence?: readonly Observation[];
  /** In a workflow, the node whose prompt is rewritten: by default, each in turn. */
  node?: string;
}

/** What an optimizer of `defineOptimizer()` is given. Each function keeps its own records, in `step`. */
export interface Iteration extends Search {
  /** The best candidate as the iteration begins, with its prompts as one text and its calibration score. */
  best: Candidate & { prompt: string; score: number | null };
  /** The records of this iteration so far, for an optimizer that adds its own. */
  step: Proposal;
  /** The candidate that has these prompts. It is given the next id if it is new. */
  admit(prompts: Prompts, parents: number[]): Candidate;
  /** How a candidate does on some training examples, drawn at random: 10 by default. */
  observe(candidate: Candidate, size?: number): Promise<Observation[]>;
  /** Has the reflector rewrite a candidate as the instruction says. It gives nothing if the reply cannot be used. */
  rewrite(candidate: Candidate, instruction: string, options?: RewriteRequest): Promise<Candidate | undefined>;
  /**
   * Scores a candidate, or wording in place of the best one's, on the calibration set, and gives that score. It becomes
   * the best if it beats the best. Offering nothing does nothing.
   */
  offer(candidate: Candidate | string | Prompts | undefined): Promise<number | null>;
  /** Says why the iteration did what it did. */
  note(text: string): void;
  /** Keeps some JSON, which the next iterations find as `memo`. */
  remember(memo: unknown): void;
  /** Ends the search after this iteration. */
  stop(reason?: string): void;
}

const requestSchema = z.strictObject({
  ...reflectorShape,
  temperature: reflectorShape.temperature.default(1),
  maxTokens: reflectorShape.maxTokens.default(2048),
  evidence: z.array(z.custom<Observation>((seen) => "example" in Object(seen), "must come from observe()")).default([]),
  node: z.string().optional(),
});

/** A new iteration. Its draws are named by its number and by the order of the calls, so a resumed one repeats them. */
export function beginIteration(search: Search, order: CallOrder): Iteration {
  const { history, iteration } = search;
  const step = emptyProposal(history.chosen);
  const best = history.candidates[history.chosen];
  const calls = { observe: 0, rewrite: 0 };

  const admit: Iteration["admit"] = (prompts, parents) => history.admit(step, prompts, parents);

  const setOutFrom = ({ id }: Candidate) => {
    const isEarlier = id < history.candidates.length;
    if (isEarlier && !step.parents.includes(id)) step.parents.push(id);
  };

  const calibrationOf = (id: number) =>
    step.evaluations.findLast(({ candidate, purpose }) => candidate === id && purpose === "calibration") ??
      history.calibrations.get(id);

  function observe(candidate: Candidate, size = 10): Promise<Observation[]> {
    checkCandidate("observe()", candidate);
    if (!(size >= 1)) throw new RangeError(`observe() needs a size of 1 or more: received ${size}`);
    const random = search.random("observe", iteration, calls.observe++);
    const answer = async (from: readonly Example[]) => {
      const examples = sample(from, size, random);
      return { examples, scores: await search.evaluate(candidate, examples) };
    };
    setOutFrom(candidate);
    return order.add(reaching(search, candidate, search.train).then(answer), ({ examples, scores }) => {
      step.evaluations.push({ candidate: candidate.id, purpose: "batch", ...scores });
      return observations(scores.outcomes, examples);
    });
  }

  function rewriteOf(parent: Candidate, instruction: string, options: RewriteRequest = {}) {
    checkCandidate("rewrite()", parent);
    if (typeof instruction !== "string") throw new TypeError(`rewrite() needs an instruction: received ${instruction}`);
    const { data, error } = requestSchema.safeParse(options, NEAREST);
    if (error) throw new TypeError(`Cannot ask for a rewrite:\n${z.prettifyError(error)}`);
    const { node = nodeInTurn(search), maxWords, temperature, maxTokens } = data;
    lookUp(parent.prompts, node, "tunable node");
    const outcomes = step.evaluations.filter(({ candidate }) => candidate === parent.id).flatMap((one) => one.outcomes);
    const request = {
      reflector: options.maxTokens ? search.reflector : withOwnLimits(search.reflector),
      node,
      brief: { ...briefOf(search, parent, node), maxWords },
      evidence: atNode(search, node, data.evidence, outcomes),
      temperature,
      maxTokens,
      labels: ["rewrite", iteration, calls.rewrite++],
    };
    setOutFrom(parent);
    return order.add(rewrite(request, wholePrompt(instruction)), (written) => {
      insistOnReply([written]);
      const child = written.prompt ? admit({ ...parent.prompts, [node]: written.prompt }, [parent.id]) : undefined;
      step.reflections.push({ ...written.record, candidate: child?.id });
      return child;
    });
  }

  function offer(given: Candidate | string | Prompts | undefined): Promise<number | null> {
    if (given === undefined) return Promise.resolve(null);
    const program = { seed: history.candidates[0].prompts, nodes: search.nodes };
    const candidate = isCandidate(given)
      ? admit(mended(given.prompts), given.parents ?? [best.id])
      : admit({ ...best.prompts, ...checkWording(mended(given), program) }, [best.id]);
    return order.add(Promise.resolve(), async () => {
      if (!step.accepted.includes(candidate.id)) step.accepted.push(candidate.id);
      if (!calibrationOf(candidate.id)) step.evaluations.push(await search.calibrate(candidate));
      step.chosen = history.best(step, search.metric);
      return calibrationOf(candidate.id)!.score;
    });
  }

  /** Wording with the spans put back that it had to keep. What is no wording is left for the check to refuse. */
  function mended<Wording extends string | Prompts>(wording: Wording): Wording {
    const seed = history.candidates[0].prompts;
    const mend = (text: unknown, node: string) =>
      typeof text === "string" && text.trim() && Object.hasOwn(seed, node) && search.nodes[node].kept?.length
        ? restored(text, { ...search.nodes[node], prompt: seed[node] })
        : text;
    if (!isRecord(wording)) return mend(wording, Object.keys(seed)[0]) as Wording;
    return Object.fromEntries(Object.entries(wording).map(([node, text]) => [node, mend(text, node)])) as Wording;
  }

  function note(text: string): void {
    step.note = step.note ? `${step.note} ${text}` : text;
  }

  function remember(memo: unknown): void {
    if (!isJson(memo)) throw new TypeError("remember() keeps only JSON: not a Map, a Set, a date, a function or NaN");
    step.memo = asJson(memo);
  }

  function stop(reason?: string): void {
    step.done = true;
    if (reason) note(reason);
  }

  return {
    ...search,
    best: { ...best, prompt: promptsText(best.prompts), score: calibrationOf(best.id)?.score ?? null },
    step,
    admit,
    observe,
    rewrite: rewriteOf,
    offer,
    note,
    remember,
    stop,
  };
}

function isCandidate(value: unknown): value is Candidate {
  return typeof Object(value).prompts === "object";
}

function checkCandidate(owner: string, value: unknown): void {
  if (isCandidate(value)) return;
  throw new TypeError(`${owner} needs a candidate, such as \`best\` or an awaited rewrite: received ${value}`);
}
