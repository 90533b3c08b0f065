// deno-lint-ignore-file no-explicit-any
// The three APIs whose calls are read: OpenAI's chat and responses, and Anthropic's messages. A server's replies are
// read leniently, since the program's own client is the judge of them.
import { readUsage } from "../../models/endpoint/wire.ts";
import { FINISHES } from "../../models/providers.ts";
import type { Usage } from "../../models/usage.ts";
import { structureIn } from "../../text/json.ts";

/** What a reply said, whatever its API. */
export interface Said {
  text: string;
  /** Each tool call, as `name(arguments)`. */
  calls: string[];
  isCut: boolean;
  usage: Usage;
  model?: string;
}

/** One turn of a request. */
export interface Turn {
  role: string;
  text: string;
}

/** How to read one API. */
export interface ApiFormat {
  path: RegExp;
  /** The field of a request that holds its conversation. */
  field: string;
  turns(body: any): Turn[];
  /** The whole reply that a stream's events add up to, or nothing if it ended early. */
  assemble(events: any[]): any;
  /** Nothing, if it is no reply or the server gave up on it. */
  read(reply: any): Said | undefined;
}

const listOf = (value: unknown): any[] => Array.isArray(value) ? value.filter(Boolean) : [];
const called = (name: string, given: unknown) =>
  `${name}(${typeof given === "string" ? given : JSON.stringify(given)})`;

/** A part that is no text, such as an image, is named by its type. */
function textOf(content: any): string {
  if (!Array.isArray(content)) {
    return typeof content === "string" ? content : JSON.stringify(content ?? undefined) ?? "";
  }
  return listOf(content).map((part) => part.text ?? part.refusal ?? `(${part.type})`).join("\n");
}

const chat: ApiFormat = {
  path: /\/chat\/completions\/?$/,
  field: "messages",
  turns: ({ messages }) =>
    listOf(messages).map(({ role, content, tool_calls: calls }) => {
      return { role, text: [textOf(content), ...chatCalls(calls)].filter(Boolean).join("\n") };
    }),
  assemble(events) {
    const choices = events.flatMap(({ choices }) => listOf(choices)).filter(({ index }) => !index);
    const finish_reason = choices.findLast((choice) => choice.finish_reason)?.finish_reason;
    const pieces = Map.groupBy(
      choices.flatMap(({ delta }) => listOf(delta?.tool_calls)),
      ({ index, id }) => index ?? id,
    );
    const joined = (parts: any[], field: string) => parts.map((part) => part.function?.[field] ?? "").join("");
    const message = {
      content: choices.map(({ delta }) => delta?.content ?? "").join(""),
      tool_calls: [...pieces.values()].map((parts) => {
        return { function: { name: joined(parts, "name"), arguments: joined(parts, "arguments") } };
      }),
    };
    const usage = events.findLast((event) => event.usage)?.usage;
    return finish_reason && { choices: [{ finish_reason, message }], usage, model: events.at(-1).model };
  },
  read({ choices, usage, model }) {
    const [choice] = listOf(choices);
    if (!choice || FINISHES.failed.test(choice.finish_reason)) return undefined;
    const { content, refusal, tool_calls: calls } = choice.message ?? {};
    const isCut = FINISHES.cut.test(choice.finish_reason);
    return { text: textOf(content ?? refusal), calls: chatCalls(calls), isCut, usage: readUsage(usage), model };
  },
};

function chatCalls(calls: unknown): string[] {
  return listOf(calls).map(({ function: call, custom }) =>
    called((call ?? custom)?.name, call?.arguments ?? custom?.input)
  );
}

const responses: ApiFormat = {
  path: /\/responses\/?$/,
  field: "input",
  turns: ({ instructions, input }) => [
    ...instructions ? [{ role: "system", text: textOf(instructions) }] : [],
    ...(typeof input === "string" ? [{ role: "user", content: input }] : listOf(input)).flatMap((item): Turn[] => {
      if (item.type === "function_call") return [{ role: "assistant", text: called(item.name, item.arguments) }];
      if (item.type === "function_call_output") return [{ role: "tool", text: textOf(item.output) }];
      return item.role ? [{ role: item.role, text: textOf(item.content) }] : [];
    }),
  ],
  assemble: (events) => events.findLast(({ type }) => /^response\.(completed|incomplete|failed)$/.test(type))?.response,
  read({ output, status, incomplete_details: details, usage, model }) {
    if (!Array.isArray(output) || status === "failed") return undefined;
    const items = Object.groupBy(listOf(output), ({ type }) => type);
    return {
      text: (items.message ?? []).map(({ content }) => textOf(content)).join("\n"),
      calls: (items.function_call ?? []).map((call) => called(call.name, call.arguments)),
      isCut: details?.reason === "max_output_tokens",
      usage: readUsage(
        usage && {
          ...usage,
          prompt_tokens: usage.input_tokens,
          completion_tokens: usage.output_tokens,
          prompt_tokens_details: usage.input_tokens_details,
        },
      ),
      model,
    };
  },
};

const messages: ApiFormat = {
  path: /\/messages\/?$/,
  field: "messages",
  turns: ({ system, messages }) => [
    ...system ? [{ role: "system", text: textOf(system) }] : [],
    ...listOf(messages).flatMap(({ role, content }) =>
      (Array.isArray(content) ? listOf(content) : [{ text: content }]).flatMap((block): Turn[] => {
        if (block.type === "tool_result") return [{ role: "tool", text: textOf(block.content) }];
        if (block.type === "tool_use") return [{ role, text: called(block.name, block.input) }];
        return /thinking/.test(block.type) ? [] : [{ role, text: textOf([block]) }];
      })
    ),
  ],
  assemble(events) {
    const of = Object.groupBy(events, ({ type }) => type);
    const [start, end] = [of.message_start?.[0].message, of.message_delta?.at(-1)];
    const content = (of.content_block_start ?? []).map(({ index, content_block: block }) => {
      const deltas = (of.content_block_delta ?? []).filter((event) => event.index === index).map(({ delta }) => delta);
      const joined = (field: string) => deltas.map((delta) => delta?.[field] ?? "").join("");
      return { ...block, text: (block.text ?? "") + joined("text"), input: joined("partial_json") || block.input };
    });
    const counts = Object.entries(end?.usage ?? {}).filter(([, count]) => count !== null);
    return end && { ...start, ...end.delta, content, usage: { ...start?.usage, ...Object.fromEntries(counts) } };
  },
  read({ content, stop_reason: reason, usage, model }) {
    if (!Array.isArray(content)) return undefined;
    const blocks = Object.groupBy(listOf(content), ({ type }) => type);
    // Its count of input leaves out all that went through the cache.
    const cached = usage?.cache_read_input_tokens ?? 0;
    const written = usage?.cache_creation_input_tokens ?? 0;
    return {
      text: textOf(blocks.text ?? []),
      calls: (blocks.tool_use ?? []).map(({ name, input }) => called(name, input)),
      isCut: reason === "max_tokens",
      usage: readUsage(
        usage && {
          ...usage,
          prompt_tokens: usage.input_tokens + cached + written,
          completion_tokens: usage.output_tokens,
          prompt_tokens_details: { cached_tokens: cached },
        },
      ),
      model,
    };
  },
};

/** The API that a request is of, if it is a call to a model. Azure's dated one names the model in its address. */
export function formatOf({ pathname }: URL, body: any): ApiFormat | undefined {
  const isNamed = typeof body?.model === "string" || pathname.includes("/deployments/");
  return [chat, responses, messages].find(({ path, field }) => isNamed && path.test(pathname) && body?.[field]);
}

/** Whether a request is a streamed one of the chat API, which counts tokens only if it is asked to. */
export function lacksUsage(format: ApiFormat, body: any): boolean {
  return format === chat && body.stream === true && body.stream_options === undefined;
}

/** The events of a stream, each with its own text. */
export function eventsIn(stream: string): { text: string; data: any }[] {
  return stream.split(/(?<=\r?\n\r?\n)/).map((text) => {
    return { text, data: structureIn([...text.matchAll(/^data:(.*)/gm)].map(([, data]) => data).join("\n")) };
  });
}

/** Each tool's name and all its texts, in any of the three APIs. */
export function toolsIn(body: any): { name: string; definition: unknown }[] {
  return listOf(body.tools).map((tool) => ({ name: (tool.function ?? tool).name ?? tool.type, definition: tool }));
}
