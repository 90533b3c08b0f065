import { Template } from "@huggingface/jinja";
import type { LlamaModel, Token } from "node-llama-cpp";
import { type ChatRequest, type Message, ModelError } from "../model.ts";

/** A noncharacter, put inside text that looks like a control token so that the tokenizer never sees that text whole. */
const BREAK = "\uFDD0";

/** A request, and whether the model is to think first. */
export interface EngineRequest extends ChatRequest {
  thinking?: boolean;
}

/** Turns requests into tokens by the model's own chat template. For a model that is to think, they open its thought. */
export function chatTokenizer(model: LlamaModel): (request: EngineRequest) => Token[] {
  const source = model.fileInfo.metadata.tokenizer.chat_template;
  if (!source) throw new Error(`${model.filename} has no chat template: use an instruction-tuned model`);
  const template = new Template(
    source
      .replace(/\bstrftime_now\s*\([^)]*\)/g, '"not given"') // With today's date, a request would differ tomorrow.
      .replace(/\btool\s*\|\s*string\b/g, "tool | tojson"), // This Jinja cannot make a string of an object.
  );

  const asText = (content: string) =>
    [...new Set(model.tokenize(content, true))]
      .filter((token) => model.getTokenAttributes(token).control)
      .map((token) => model.detokenize([token], true))
      .reduce((text, control) => text.replaceAll(control, () => control[0] + BREAK + control.slice(1)), content);

  return ({ messages, tools, thinking = false }) => {
    let turns = messages.map((message) => ({ ...message, content: asText(message.content ?? "") }));
    if (source.includes("/system_override")) turns = forSmolLM3(turns, tools !== undefined, thinking);
    if (tools && !/\btools\b/.test(source)) throw new ModelError("fatal", `${model.filename} cannot call tools`);
    if (thinking && !source.includes("<think>")) throw new ModelError("fatal", `${model.filename} cannot think`);
    const rendered = template.render({
      messages: turns,
      tools,
      add_generation_prompt: true,
      enable_thinking: thinking,
      bos_token: model.tokens.bosString ?? "",
      eos_token: model.tokens.eosString ?? "",
    });
    const text = thinking && !/<think>\s*$/.test(rendered) ? `${rendered}<think>\n` : rendered;
    const tokens = text.split(BREAK).flatMap((piece) => model.tokenize(piece, true));
    const { bos, shouldPrependBosToken } = model.tokens;
    return shouldPrependBosToken && bos !== null && tokens[0] !== bos ? [bos, ...tokens] : tokens;
  };
}

type Turn = Message & { content: string };

/** SmolLM3's template wraps the system prompt in a header unless told not to, and leaves out earlier tool calls. */
function forSmolLM3(turns: Turn[], tools: boolean, thinking: boolean): Turn[] {
  const [system, ...rest]: Turn[] = turns[0].role === "system" ? turns : [{ role: "system", content: "" }, ...turns];
  const calls = (turn: Turn) =>
    (turn.tool_calls ?? []).map(({ function: call }) =>
      `<tool_call>\n{"name": ${JSON.stringify(call.name)}, "arguments": ${call.arguments}}\n</tool_call>`
    ).join("\n");
  // The header holds the tools, so it stays when there are some.
  const head = {
    ...system,
    content: `${system.content}/${thinking ? "" : "no_"}think${tools ? "" : "/system_override"}`,
  };
  return [head, ...rest.map((turn) => ({ ...turn, content: turn.content + calls(turn) }))];
}
