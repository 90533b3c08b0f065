// Conversations, as chat logs and files for fine-tuning hold them.
import type { Message } from "../models/model.ts";
import { isRecord, structureIn } from "../text/json.ts";
import { type Example, isConversation, messageSchema, targetText } from "./example.ts";
import type { Reading } from "./reading.ts";
import { shortened } from "../text/cut.ts";

/** Other names for the roles: OpenAI's, Gemini's, ShareGPT's and LangChain's. */
const ROLES = new Map(
  Object.entries({ developer: "system", human: "user", gpt: "assistant", model: "assistant", ai: "assistant" }),
);

/** The conversation in a cell, if it holds one. It throws what the cell has that cannot be sent. */
export function conversationIn(cell: unknown, reading: Reading): Message[] | undefined {
  const value = reading.isSmart ? structureIn(cell) ?? cell : cell;
  const list = isRecord(value) ? value.messages : value;
  const isTurn = (turn: unknown) => isRecord(turn) && typeof (turn.role ?? ("value" in turn && turn.from)) === "string";
  if (!Array.isArray(list) || list.length === 0 || !list.every(isTurn)) return undefined;
  const roles = list.map(({ role, from }) => (role ?? from).trim().toLowerCase()).map((role) =>
    ROLES.get(role) ?? role
  );
  const isChat = roles.some((role) => ["user", "assistant", "system"].includes(role));
  if (!isChat) return undefined; // It is a list of something else that has roles, such as a cast.
  return list.map((turn, i) => {
    const { from: _, weight, value, parts, content = value ?? parts, ...rest } = turn;
    const { data } = messageSchema.safeParse({ ...rest, role: roles[i], content: textOf(content) });
    if (!data) throw new Error(`a message with the role "${roles[i]}", which must be system, user, assistant or tool`);
    if (list !== cell || data.role !== turn.role || data.content !== (turn.content ?? null) || weight !== undefined) {
      reading.departs();
    }
    return data;
  });
}

function textOf(content: unknown): string | null {
  if (!Array.isArray(content)) return content === undefined || content === null ? null : targetText(content);
  return content.map((part) => {
    const text = typeof part === "string" ? part : part?.text;
    if (typeof text === "string") return text;
    throw new Error(`a part of the type "${part?.type ?? Object.keys(Object(part))[0]}", and only text can be sent`);
  }).join("\n");
}

/** The text of a target that is an assistant's message, or a list of just one. */
export function answerIn(cell: unknown): string | undefined {
  const [message, other] = [cell].flat();
  const isAnswer = isRecord(message) && !other && message.role === "assistant" && !message.tool_calls;
  return isAnswer ? textOf(message.content)?.trim() : undefined;
}

/** A conversation's last turn is its target, if that is an assistant's text and there is no other. It is never sent. */
export function withAnswerApart(example: Example, reading: Reading): Example {
  const { input, target } = example;
  const last = isConversation(input) && input.length > 1 ? input.at(-1)! : undefined;
  const answer = last?.role === "assistant" && !last.tool_calls?.length ? last.content?.trim() : undefined;
  if (!answer || (target !== undefined && target !== answer) || !reading.isSmart) return example;
  reading.departs(target === undefined ? "The last assistant turn of each conversation is its target." : undefined);
  return { ...example, input: (input as Message[]).slice(0, -1), target: answer };
}

/** More different system messages than this are not versions of one prompt. */
const VERSIONS = 3;

/** The examples without the system messages that open them, if those are an old prompt and not each row's own data. */
export function withoutOldPrompt(examples: Example[], reading: Reading): Example[] {
  const { systemMessages: asked } = reading.choices;
  const openingOf = ({ input }: Example) =>
    isConversation(input) ? input.slice(0, Math.max(0, input.findIndex(({ role }) => role !== "system"))) : [];
  const texts = new Set(examples.map((one) => openingOf(one).map(({ content }) => content).join("\n")).filter(Boolean));
  if (texts.size === 0 || asked === "keep") return examples;
  if (texts.size > VERSIONS && !asked) {
    reading.notices.add(
      `The conversations open with ${texts.size} different system messages, which are sent after the prompt. To have ` +
        "the prompt replace them, give --system-messages replace.",
    );
    return examples;
  }
  const old = JSON.stringify(shortened([...texts][0], 60));
  reading.departs(
    asked
      ? undefined
      : `The prompt replaces the conversations' own system message, ${old}. To send both, give --system-messages keep.`,
  );
  return examples.map((one) => {
    const { length } = openingOf(one);
    return length > 0 ? { ...one, input: (one.input as Message[]).slice(length) } : one;
  });
}
