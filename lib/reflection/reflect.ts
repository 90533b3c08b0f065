import {
  type ChatRequest,
  isLostCall,
  type Message,
  type ModelError,
  type Reply,
  roughTokens,
} from "../models/model.ts";
import type { Reflector } from "../workflow/optimizer.ts";
import type { Reflection } from "../workflow/step.ts";
import { copiedSpans } from "./copies.ts";
import { type Case, fit, type Observation } from "./evidence.ts";
import { objection, readRewrite } from "./reply.ts";
import { type Brief, FENCE_REMINDER, judgeMessage, rewriteMessage } from "./templates.ts";

/** One question for the reflector. */
export interface Consultation {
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

/** Asks for a better prompt, and once more if the reply lacks its fence. */
export async function rewrite(consultation: Consultation, template: string): Promise<Rewrite> {
  const { reflector, node, brief, evidence, temperature, maxTokens, labels } = consultation;
  const record: Reflection = { purpose: "rewrite", node, evidence: [], messages: [] };
  const settings = { temperature, maxTokens, format: { fenced: true } } as const;
  try {
    let reading = readRewrite(
      await open(consultation, record, settings, (cases) => rewriteMessage(brief, cases, template)),
    );
    if ("unfenced" in reading) {
      record.messages.push({ role: "user", content: FENCE_REMINDER });
      const again = await reflector.ask({ ...settings, messages: [...record.messages] }, ...labels);
      record.messages.push({ role: "assistant", content: again.text });
      reading = readRewrite(again);
    }
    const { prompt } = reading, failure = prompt === undefined ? reading.failure : objection(prompt, brief);
    if (failure) return { record: { ...record, failure } };
    const copies = copiedSpans(prompt!, evidence.map(({ example }) => example), brief.prompt);
    return { record: { ...record, copies }, prompt };
  } catch (error) {
    if (!isLostCall(error)) throw error;
    return { record: { ...record, failure: error.message }, lost: error };
  }
}

/** Asks which rewrite is best. The first number in range counts; if there is none, the first rewrite does. */
export async function choose(
  consultation: Consultation,
  rewrites: string[],
): Promise<{ record: Reflection; index: number }> {
  const { node, brief, maxTokens } = consultation;
  const record: Reflection = { purpose: "judge", node, evidence: [], messages: [] };
  const settings = { temperature: 0, maxTokens, format: { labels: rewrites.map((_, i) => String(i + 1)) } };
  const fallback = (reason: string) => ({ record: { ...record, failure: `${reason} The first was taken.` }, index: 0 });
  try {
    const { text, finish } = await open(
      consultation,
      record,
      settings,
      (cases) => judgeMessage(brief, cases, rewrites),
    );
    const number = text.match(/\b\d+\b/g)?.map(Number).find((n) => n >= 1 && n <= rewrites.length);
    return number && finish === "stop" ? { record, index: number - 1 } : fallback("The judge named no rewrite.");
  } catch (error) {
    if (!isLostCall(error) || error.kind === "outage") throw error;
    return fallback(error.message);
  }
}

/** Sends the first message, with as much evidence as fits. If the server finds it too long, it is halved. */
async function open(
  { reflector, evidence, maxTokens, labels }: Consultation,
  record: Reflection,
  settings: Omit<ChatRequest, "messages">,
  write: (cases: Case[]) => string,
): Promise<Reply> {
  const context = reflector.contextTokens ?? Infinity;
  for (let room = context - Math.min(maxTokens, context / 2);;) {
    const cut = (room: number) => fit(evidence, (cases) => roughTokens(write(cases)) <= room);
    const fitted = cut(room), message: Message = { role: "user", content: write(fitted.cases) };
    Object.assign(record, { evidence: fitted.cases.map(({ id }) => id), messages: [message], cut: fitted.cut });
    try {
      const reply = await reflector.ask({ ...settings, messages: [message] }, ...labels);
      record.messages.push({ role: "assistant", content: reply.text });
      return reply;
    } catch (error) {
      room = roughTokens(message.content!) / 2;
      if (!isLostCall(error) || error.kind !== "overflow" || write(cut(room).cases) === message.content) throw error;
    }
  }
}
