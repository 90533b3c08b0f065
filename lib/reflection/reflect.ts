import { type ChatRequest, isLostCall, type Message, ModelError, type Reply, roughTokens } from "../models/model.ts";
import { type Brief, rewriteObjection } from "./brief.ts";
import { copiedSpans } from "./copies.ts";
import { type Case, fit, type Observation } from "./evidence.ts";
import type { Reflection, Reflector } from "./reflector.ts";
import { readRewrite } from "./reply.ts";
import { FENCE_REMINDER, type Form, judgeMessages, ONE_BLOCK } from "./templates.ts";
import { wordCount } from "../text/words.ts";
import { withNotes } from "./notes.ts";
import { restored } from "./restore.ts";

/** One question for the reflector. */
export interface ReflectorRequest {
  reflector: Reflector;
  node: string;
  brief: Brief;
  evidence: readonly Observation[];
  temperature: number;
  maxTokens: number;
  /** The name of the draw. */
  labels: (string | number)[];
}

/** A rewrite, or in the record the reason that there is none. */
export interface Rewrite {
  record: Reflection;
  prompt?: string;
  /** The failure, if no reply came at all. */
  lost?: ModelError;
}

/** A prompt of fewer words than this is short, whatever the limit on the reply. */
export const LONG = 300;

/**
 * Asks for a better prompt. It asks once more if the reply lacks its fence, or if it writes out a long prompt and is cut
 * off: that prompt's length is then added to the limit.
 */
export async function rewrite(request: ReflectorRequest, form: Form): Promise<Rewrite> {
  const { reflector, node, brief, evidence, temperature, maxTokens, labels } = request;
  const record: Reflection = { purpose: "rewrite", node, evidence: [], messages: [] };
  const settings = { temperature, maxTokens, format: { fenced: true } as const };
  const length = roughTokens(brief.prompt);
  const isLong = wordCount(brief.prompt) > LONG && length > 0.8 * maxTokens;
  const ask = () => open({ ...request, ...settings }, record, settings, (cases) => form.messages(brief, cases, isLong));
  try {
    let reply = await ask();
    if (reply.finish === "length" && isLong && 2 * (length + maxTokens) <= (reflector.contextTokens ?? Infinity)) {
      settings.maxTokens += length;
      reply = await ask();
    }
    let reading = readRewrite(reply, brief.prompt);
    if ("unfenced" in reading) {
      record.messages.push({ role: "user", content: reading.several ? ONE_BLOCK : FENCE_REMINDER });
      const again = await reflector.ask({ ...settings, messages: [...record.messages] }, ...labels);
      record.messages.push({ role: "assistant", content: again.text });
      reading = readRewrite(again, brief.prompt);
    }
    if (reading.prompt === undefined) return { record: { ...record, failure: reading.failure } };
    const prompt = restored(form.apply(brief, reading.prompt), brief);
    const failure = rewriteObjection(prompt, brief);
    if (failure) return { record: { ...record, failure } };
    const copies = copiedSpans(prompt, evidence.map(({ example }) => example), brief.prompt);
    return { record: { ...record, copies }, prompt };
  } catch (error) {
    if (!isLostCall(error)) throw error;
    return { record: { ...record, failure: error.message }, lost: error };
  }
}

/** A reflector that answers nothing must not spend the iteration. An overflow is the parent's own fault. */
export function insistOnReply(rewrites: readonly Pick<Rewrite, "lost">[]): void {
  if (rewrites.every(({ lost }) => lost && lost.kind !== "overflow")) {
    throw new ModelError("fatal", `The reflector gave no reply. Run again to resume. ${rewrites[0].lost!.message}`);
  }
}

/** Asks which rewrite is best. The first number in range counts; if there is none, the first rewrite does. */
export async function choose(
  request: ReflectorRequest,
  rewrites: string[],
): Promise<{ record: Reflection; index: number }> {
  const { node, brief, maxTokens } = request;
  const record: Reflection = { purpose: "judge", node, evidence: [], messages: [] };
  const settings = { temperature: 0, maxTokens, format: { labels: rewrites.map((_, i) => String(i + 1)) } };
  const fallback = (reason: string) => ({ record: { ...record, failure: `${reason} The first was taken.` }, index: 0 });
  try {
    const { text, finish } = await open(
      request,
      record,
      settings,
      (cases) => judgeMessages(brief, cases, rewrites),
    );
    const number = text.match(/\b\d+\b/g)?.map(Number).find((n) => n >= 1 && n <= rewrites.length);
    return number && finish === "stop" ? { record, index: number - 1 } : fallback("The judge named no rewrite.");
  } catch (error) {
    if (!isLostCall(error) || error.kind === "outage") throw error;
    return fallback(error.message);
  }
}

/** Opens the exchange, with as much evidence as fits. If the server finds that too long, it is halved. */
export async function open(
  { reflector, evidence, maxTokens, labels }: Pick<ReflectorRequest, "reflector" | "evidence" | "maxTokens" | "labels">,
  record: Reflection,
  settings: Omit<ChatRequest, "messages">,
  messagesOf: (cases: Case[]) => Message[],
): Promise<Reply> {
  const write = (cases: Case[]) => withNotes(messagesOf(cases), reflector.notes);
  const context = reflector.contextTokens ?? Infinity;
  const size = (cases: Case[]) => roughTokens(write(cases).map(({ content }) => content).join());
  const within = (room: number) => fit(evidence, (cases) => size(cases) <= room);
  for (let { cases, cut } = within(context - Math.min(maxTokens, context / 2));;) {
    Object.assign(record, { evidence: cases.map(({ id }) => id), messages: write(cases), cut });
    try {
      const reply = await reflector.ask({ ...settings, messages: write(cases) }, ...labels);
      record.messages.push({ role: "assistant", content: reply.text });
      return reply;
    } catch (error) {
      const refused = size(cases);
      ({ cases, cut } = within(refused / 2));
      if (!isLostCall(error) || error.kind !== "overflow" || size(cases) >= refused) throw error;
    }
  }
}
