import { z } from "zod";
import type { Program } from "../program/task.ts";
import { turnsOf } from "../program/turns.ts";
import { asJson } from "../text/json.ts";
import { type Proposal, proposalSchema } from "./step.ts";
import type { History } from "./history.ts";
import { quoted } from "../metrics/metric.ts";

/** An optimizer's proposal as it will be stored, or an error if a run that held it could not be read or go on. */
export function checkProposal(
  given: unknown,
  history: History,
  program: Pick<Program, "seed" | "nodes">,
  optimizer: string,
): Proposal {
  try {
    const proposal = proposalSchema.parse(asJson(given ?? null));
    checkCandidates(proposal, history.candidates.length, program);
    checkReferences(proposal, history.candidates.length + proposal.candidates.length);
    return proposal;
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? `\n${z.prettifyError(cause)}` : ` ${(cause as Error).message}`;
    throw new TypeError(
      `The optimizer "${optimizer}" made a step that cannot be stored, so the run is left as it was:${reason}`,
      { cause },
    );
  }
}

function checkCandidates(
  { candidates }: Proposal,
  known: number,
  { seed, nodes }: Pick<Program, "seed" | "nodes">,
): void {
  for (const [i, { id, parents, prompts }] of candidates.entries()) {
    if (id !== known + i) throw new RangeError(`a new candidate has the id ${id}, and the next id is ${known + i}.`);
    const later = parents.find((parent) => parent >= id);
    if (later !== undefined) {
      throw new RangeError(`candidate ${id} has the parent ${later}, which is not an earlier one.`);
    }
    const missing = Object.keys(seed).find((node) => !Object.hasOwn(prompts, node));
    if (missing) throw new TypeError(`candidate ${id} has no prompt for the node "${missing}".`);
    const lost = Object.keys(seed).flatMap((node) =>
      nodes[node].keep?.find((span) => !prompts[node].includes(span)) ?? []
    );
    if (lost.length > 0) throw new TypeError(`candidate ${id} lacks ${quoted(lost[0])}, which the task is to keep.`);
    const unasked = Object.keys(seed).find((node) =>
      turnsOf(prompts, node).length > 0 && nodes[node].demonstrations !== "turns"
    );
    if (unasked) {
      throw new TypeError(`candidate ${id} has turns for the node "${unasked}", which the task does not allow.`);
    }
  }
}

function checkReferences(proposal: Proposal, total: number): void {
  const references = {
    chosen: [proposal.chosen],
    parents: proposal.parents,
    accepted: proposal.accepted,
    evaluations: proposal.evaluations.map(({ candidate }) => candidate),
    trials: proposal.trials.map(({ candidate }) => candidate),
    reflections: proposal.reflections.flatMap(({ candidate }) => candidate ?? []),
  };
  for (const [field, ids] of Object.entries(references)) {
    const unknown = ids.find((id) => id >= total);
    if (unknown !== undefined) {
      throw new RangeError(`'${field}' names candidate ${unknown}, and the ids go from 0 to ${total - 1}.`);
    }
  }
}
