import { TOLERANCE } from "../../metrics/metric.ts";
import { isLostCall, ModelError } from "../../models/model.ts";
import type { Outcome } from "../../program/outcome.ts";
import { rewriteObjection } from "../../reflection/brief.ts";
import { copiedSpans } from "../../reflection/copies.ts";
import { observations } from "../../reflection/evidence.ts";
import { open, type Rewrite } from "../../reflection/reflect.ts";
import type { Reflection } from "../../reflection/reflector.ts";
import type { Search } from "../optimizer.ts";
import { isPrivate } from "../parts/demonstrations.ts";
import { atNode, hasFormerRules } from "../parts/nodes.ts";
import type { ReflectorSettings } from "../parts/settings.ts";
import { DIAGNOSIS, flareMessages, type Situation } from "./message.ts";
import { readDiagnosed } from "./reply.ts";
import { restored } from "../../reflection/restore.ts";

/**
 * Asks the reflector, once, what is wrong with these outcomes and for a better prompt. A reply that cannot be used
 * spends the iteration; no reply at all stops the run.
 */
export async function diagnose(
  search: Search,
  { threshold, temperature, maxTokens, maxWords }: ReflectorSettings & { threshold: number },
  standing: Omit<Situation, "references" | "rulesOnly" | "marks" | "inWorkflow">,
  outcomes: readonly Outcome[],
): Promise<Rewrite> {
  const { reflector, iteration, train, calibration, nodes } = search;
  const { node } = standing;
  const seen = atNode(search, node, observations(outcomes, calibration), outcomes);
  const marks = new Map(
    seen.map(({ example: { id, target }, score }) => [id, { correct: score >= threshold - TOLERANCE, score, target }]),
  );
  const situation = {
    ...standing,
    maxWords,
    marks,
    references: train,
    rulesOnly: isPrivate(nodes) || hasFormerRules(search),
    inWorkflow: Object.keys(nodes).length > 1,
  };
  // If evidence must be cut, an example that passes the threshold counts as a success, and goes first.
  const evidence = seen.map((one) => marks.get(one.example.id)!.correct ? { ...one, score: 1 } : one);
  const record: Reflection = { purpose: "rewrite", node, evidence: [], messages: [] };
  const reply = await open(
    { reflector, evidence, maxTokens, labels: ["flare", iteration] },
    record,
    { temperature, maxTokens, format: { fenced: true, preface: DIAGNOSIS } },
    (cases) => flareMessages(situation, cases),
  ).catch((cause) => {
    if (!isLostCall(cause)) throw cause;
    const advice = cause.kind === "overflow"
      ? `The reflector's context cannot hold FLARE's ${train.length} training examples. Use fewer, or a larger model.`
      : "The reflector gave no reply. Run again to resume.";
    throw new ModelError("fatal", `${advice} ${cause.message}`, { cause });
  });
  const { diagnosis, prompt: written, failure } = readDiagnosed(reply, situation.prompt);
  const prompt = written && restored(written, situation);
  const fault = failure ?? rewriteObjection(prompt!, situation);
  if (fault) return { record: { ...record, diagnosis, failure: fault } };
  const copies = copiedSpans(prompt!, [...train, ...calibration], situation.prompt);
  return { record: { ...record, diagnosis, copies }, prompt };
}
