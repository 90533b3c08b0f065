import { structureIn } from "../text/json.ts";
import { withoutMarkedReasoning } from "./reasoning.ts";
import { CapReached, Meter, type Spending } from "./meter.ts";
import {
  type CallOptions,
  type ChatRequest,
  type Message,
  type Model,
  ModelError,
  type Reply,
  type Tool,
} from "./model.ts";
import { shortened } from "../text/cut.ts";

/** One thing that a model was tried on. */
export interface ProbeCheck {
  name: "chat" | "usage" | "schema" | "tools" | "limits";
  passed: boolean;
  detail: string;
}

/** What a few calls have shown of a model. */
export interface Probe {
  checks: ProbeCheck[];
  notices: string[];
  spent: Spending;
}

type Ask = (content: string | Message[], more?: Partial<ChatRequest>) => Promise<Reply>;
type Finding = [passed: boolean, detail: string];

/** Four requests, and room for a server to refuse some fields and for limits to grow. */
const MOST_CALLS = 25;

/** Tries a model on all that a run may ask of it. A failure that would stop a run is thrown. */
export async function probe(model: Model, options: Pick<CallOptions, "signal" | "notify"> = {}): Promise<Probe> {
  const meter = new Meter({ calls: MOST_CALLS });
  const notices = new Set<string>();
  const notify: CallOptions["notify"] = (message, kind) => {
    if (kind?.passing && !notices.has(message)) options.notify?.(message);
    notices.add(message);
  };
  const ask: Ask = (content, more) => {
    const messages: Message[] = typeof content === "string" ? [{ role: "user", content }] : content;
    return model.chat({ messages, temperature: 0, firstLimit: 256, ...more }, {
      meter,
      notify,
      signal: options.signal,
    });
  };
  const hello = await ask("Reply with the one word: ready");
  const findings: Record<ProbeCheck["name"], () => Finding | Promise<Finding>> = {
    chat: () => [hello.text !== "", `${hello.model ?? model.name} said ${excerpt(hello.text)}`],
    usage: () => usage(hello),
    schema: () => schema(ask),
    tools: () => tools(ask),
    limits: () => limits(ask),
  };
  const checks: ProbeCheck[] = [];
  for (const [name, find] of Object.entries(findings)) {
    const [passed, detail] = await Promise.resolve(find()).catch((error): Finding => {
      if (error instanceof ModelError || error instanceof CapReached) return [false, error.message];
      throw error;
    });
    checks.push({ name: name as ProbeCheck["name"], passed, detail });
  }
  return { checks, notices: [...notices], spent: meter.spent };
}

function usage({ usage: { input, output, dollars } }: Reply): Finding {
  if (!input || !output) {
    return [false, "The server counts no tokens, so caps take each call at the most that it could use"];
  }
  const cost = dollars === undefined ? "A cap on dollars needs a price" : `It cost $${Number(dollars.toPrecision(2))}`;
  return [true, `${input} tokens in and ${output} out. ${cost}`];
}

/** The request does not name the fields, so only a server that passes the schema on can pass. */
async function schema(ask: Ask): Promise<Finding> {
  const properties = { town: { type: "string" }, isCapital: { type: "boolean" } };
  const format = { schema: { type: "object", properties, required: ["town", "isCapital"] } };
  const { text } = await ask("Name the largest city of France.", { format });
  const { town, isCapital } = Object(structureIn(withoutMarkedReasoning(text)));
  const fits = typeof town === "string" && typeof isCapital === "boolean";
  return [fits, `The reply ${fits ? "fits" : "does not fit"} the schema: ${excerpt(text)}`];
}

const WEATHER: Tool = {
  type: "function",
  function: {
    name: "get_weather",
    description: "Gives today's weather in a city.",
    parameters: { type: "object", properties: { city: { type: "string" } }, required: ["city"] },
  },
};

/** The earlier call is ours and not the model's, as it is in a conversation from a file. */
async function tools(ask: Ask): Promise<Finding> {
  const earlier = { name: "get_weather", arguments: '{"city":"Oslo"}' };
  const { toolCalls: [call] = [], text } = await ask([
    { role: "user", content: "Look up the weather in Oslo." },
    { role: "assistant", content: null, tool_calls: [{ id: "call_1", type: "function", function: earlier }] },
    { role: "tool", tool_call_id: "call_1", content: "Rain" },
    { role: "assistant", content: "It is raining in Oslo." },
    { role: "user", content: "Now look up the weather in Lima." },
  ], { tools: [WEATHER] });
  if (!call) return [false, `It called no tool, and said ${excerpt(text)}`];
  const { name, arguments: written } = call.function;
  return [
    name === "get_weather" && "city" in Object(structureIn(written)),
    `It called ${name} with ${excerpt(written)}`,
  ];
}

async function limits(ask: Ask): Promise<Finding> {
  const maxTokens = 16;
  const { finish, usage: { output } } = await ask("Write out the numbers from 1 to 200 in words.", { maxTokens });
  if ((output ?? 0) > 2 * maxTokens) {
    return [false, `A limit of ${maxTokens} tokens was billed as ${output}, so a cap can be passed`];
  }
  return finish === "length" ? [true, `A reply that reached a limit of ${maxTokens} tokens was reported as cut off`] : [
    false,
    `A long reply under a limit of ${maxTokens} tokens was not reported as cut off, so set 'maxTokens' yourself`,
  ];
}

function excerpt(text: string): string {
  return JSON.stringify(shortened(text, 60));
}
