import { z } from "zod";
import type { Prompts } from "../../program/nodes.ts";
import { copiedSpans } from "../../reflection/copies.ts";
import type { JsonAnswer } from "../../reflection/inquire.ts";
import { applyEdits, claimsOf, type Edited } from "./claims.ts";
import { consult, type Context } from "./consult.ts";
import { nodeBriefOf, type Passage, tripleOf } from "./node.ts";
import type { EditBudget } from "./schedule.ts";
import { revision } from "./templates.ts";

const accepted = z.object({
  revisions: z.array(z.object({ claim: z.coerce.number(), text: z.string() })).optional(),
  addition: z.string().nullish(),
}).refine(({ revisions, addition }) => revisions || addition, "It has neither revisions nor an addition");

/** Updates one node's prompt from its inputs, outputs and targets. One call both chooses the claims and revises them. */
export async function update(
  context: Context,
  prompts: Prompts,
  node: string,
  passages: readonly Passage[],
  allowance: EditBudget,
): Promise<JsonAnswer<Edited>> {
  const subject = nodeBriefOf(context, prompts, node);
  const prompt = prompts[node];
  const claim = z.literal(claimsOf(prompt).map((_, i) => i + 1));
  const { record, value, lost } = await consult(context, {
    purpose: "rewrite",
    node,
    evidence: passages.map((passage) =>
      tripleOf(subject, passage, context.search.inputOf(node, passage.example, passage.outcome))
    ),
    write: (cases) => revision(subject, allowance, cases),
    wanted: z.object({
      ...allowance.revisions > 0 &&
        { revisions: z.array(z.object({ claim, text: z.string() })).max(allowance.revisions) },
      ...allowance.add && { addition: z.string() },
    }),
    accepted,
  });
  if (!value) return { record, lost };
  const edited = applyEdits({ ...subject, prompt }, { ...value, revisions: value.revisions ?? [] }, allowance);
  const copies = copiedSpans(edited.prompt, passages.map(({ example }) => example), prompt);
  return { record: { ...record, copies, refused: edited.refused }, value: edited };
}
