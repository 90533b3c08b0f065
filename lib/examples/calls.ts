import { z } from "zod";
import type { Message, ToolCall } from "../models/model.ts";
import { checkOptions } from "../text/options.ts";
import { type Example, inputText, isConversation, messageSchema } from "./example.ts";

/** Settings of `expectedCalls()`. */
export interface CallsOptions {
  /** Whether a call is one to learn from. Any other, such as one that failed, only stays in the later inputs. */
  keep?: (call: ToolCall, result: string | undefined) => boolean;
}

/** A value, or the JSON text of one, as a spreadsheet's cell holds it. */
function orJson<T>(schema: z.ZodType<T>): z.ZodType<T> {
  return z.preprocess((value) => {
    try {
      return typeof value === "string" ? JSON.parse(value.trim() || "{}") : value;
    } catch {
      return value; // The schema refuses it, and says where.
    }
  }, schema);
}

const named = z.object({ name: z.string().min(1), arguments: orJson(z.record(z.string(), z.json())).default({}) });
const call = z.preprocess(
  (value) => ({ ...Object(value), ...Object(value).function }),
  named.extend({ id: z.string().optional() }),
);
const calls = orJson(z.preprocess((value) => [value].flat(), z.array(call)));
const conversation = orJson(z.array(messageSchema).min(1));

/** The tool's answer, where the data has none. A server refuses a call that is not answered. */
const NO_RESULT = "(The result was not recorded.)";

/**
 * Makes an example of each tool call, for `toolCall()`. Its input is all that came before, earlier calls included, and
 * the calls of one conversation form a group, which `split()` keeps together. An example with no target is a whole
 * conversation, and the assistant's calls in it are the expected ones. A target is a call, or several in order.
 *
 * ```ts
 * import { expectedCalls } from "reflectory";
 *
 * const target = [{ name: "find_bike", arguments: { frame: "B-12" } }, { name: "opening_hours", arguments: {} }];
 * const [first, second] = expectedCalls([{ id: "1", input: "Is bike B-12 ready, and when can I come?", target }]);
 * ```
 */
export function expectedCalls(examples: readonly Example[], options: CallsOptions = {}): Example[] {
  checkOptions("expectedCalls()", options, ["keep"]);
  const { keep = () => true } = options;
  const found = examples.flatMap((example) => {
    const { id, group = `conversation ${id}`, split } = example;
    // Reading takes a conversation's closing words for its target.
    const isClosing = isConversation(example.input) && typeof example.target === "string" &&
      !/^\s*[[{]/.test(example.target);
    const target = isClosing ? undefined : example.target;
    // A system message would compete with the prompt that is being improved.
    const given = messagesOf(example).filter(({ role }) => role !== "system");
    const sequence = target === undefined ? [] : read(target, `The target of example ${id}`);
    const turns = [...given, ...sequence.map((call) => ({ role: "assistant", content: null, tool_calls: [call] }))];
    const steps = walk(turns as Message[], `A call in example ${id}`, keep)
      .filter(({ turn }) => target === undefined || turn >= given.length);
    if (steps[0]?.input.length === 0) throw new Error(`Example ${id} begins with a call, which leaves it no input`);
    return steps.map(({ input, target }, i) => ({ id: `${id}/${i + 1}`, input, target, group, ...split && { split } }));
  });
  if (found.length > 0) return found;
  throw new Error("No example has a tool call: give conversations with 'tool_calls' in them, or a target of calls");
}

function messagesOf({ id, input }: Example): readonly Message[] {
  if (isConversation(input)) return input;
  const { data, error } = conversation.safeParse(input);
  if (error && typeof input === "string" && /^\s*\[\s*\{/.test(input)) {
    throw new TypeError(`The input of example ${id} is not a list of chat messages:\n${z.prettifyError(error)}`);
  }
  return data ?? [{ role: "user", content: inputText(input) }];
}

function read(value: unknown, place: string): z.infer<typeof calls> {
  const { data, error } = calls.safeParse(value);
  if (error) throw new TypeError(`${place} must be { name, arguments }, or a list of them:\n${z.prettifyError(error)}`);
  return data;
}

/** Calls that were made together become turns of their own, and any of those still to come is right. */
function walk(turns: Message[], place: string, keep: NonNullable<CallsOptions["keep"]>) {
  const history: Message[] = [];
  const steps: { turn: number; input: Message[]; target: unknown[] }[] = [];
  turns.forEach((message, turn) => {
    const later = turns.slice(turn + 1);
    const end = later.findIndex(({ role }) => role !== "tool");
    const results = later.slice(0, end < 0 ? undefined : end);
    const made = read(message.tool_calls ?? [], place).map(({ id, ...target }, i) => {
      const result = (id ? results.find(({ tool_call_id }) => tool_call_id === id) : results[i])?.content ?? undefined;
      const written = { name: target.name, arguments: JSON.stringify(target.arguments) };
      const call: ToolCall = { id: id ?? `call_${turn}_${i}`, type: "function", function: written };
      return { call, result, target, kept: keep(call, result) };
    });
    if (made.length === 0 && message.role !== "tool") {
      history.push({ role: message.role, content: message.content ?? "" });
    }
    made.forEach(({ call, result, kept }, i) => {
      const target = made.slice(i).filter(({ kept }) => kept).map(({ target }) => target);
      if (kept) steps.push({ turn, input: [...history], target });
      history.push(
        { role: "assistant", content: i === 0 && message.content || null, tool_calls: [call] },
        { role: "tool", content: result ?? NO_RESULT, tool_call_id: call.id },
      );
    });
  });
  return steps;
}
