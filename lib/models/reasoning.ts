/** A reply without the reasoning that some servers leave in front of it. */
export function withoutReasoning(reply: string): string {
  const close = reply.indexOf("</think>");
  const opened = reply.trimStart().startsWith("<think>");
  if (close < 0) return opened ? "" : reply.trim();
  // Some templates put the opening tag in the prompt. But a tag that stands mid-line in an open fence is a mention.
  const before = reply.slice(0, close);
  const mentioned = !opened && before.split("```").length % 2 === 0 && !before.endsWith("\n");
  return (mentioned ? reply : reply.slice(close + "</think>".length)).trim();
}

/** Reasoning at the start of a reply, as various models mark it. One that is never closed takes the whole reply. */
const MARKED = [
  /^<((?:seed:)?(?:think|thinking|thought|thoughts|reasoning|reflection|scratchpad))>[^]*?(?:<\/\1>|$)/i,
  // Some templates put the opening tag in the prompt. A tag after a fence may be a mention.
  /^(?:(?!<thought|<think|```)[^])*?<\/(?:think|thinking|thought)>/,
  /^analysis[^]*?assistantfinal/, // The channels of gpt-oss, from a server that drops special tokens.
  /^\[THINK\][^]*?(?:\[\/THINK\]|$)/,
  /^◁think▷[^]*?(?:◁\/think▷|$)/,
  /^<\|begin_of_thought\|>[^]*?(?:<\|end_of_thought\|>|$)/,
  /^<\|START_THINKING\|>[^]*?(?:<\|END_THINKING\|>|$)/,
  /^<\|channel>thought[^]*?(?:<channel\|>|$)/,
  /^(?:<\|start\|>assistant)?<\|channel\|>(?:analysis|commentary)[^]*?(?:<\|end\|>|(?=<\|channel\|>final)|$)/,
];

/** What the same models put around the answer that follows. */
const FRAMED = [
  /^(?:<\|start\|>assistant)?<\|channel\|>final.{0,40}?<\|message\|>([^]*?)(?:<\|(?:return|end)\|>)?$/,
  /^<\|begin_of_solution\|>([^]*?)(?:<\|end_of_solution\|>)?$/,
  /^<\|START_RESPONSE\|>([^]*?)(?:<\|END_RESPONSE\|>)?$/,
];

/** A reply without any reasoning that is marked at its start. One that has none is left as it is. */
export function withoutMarkedReasoning(reply: string): string {
  let rest = reply.trim();
  for (let mark; (mark = MARKED.find((pattern) => pattern.test(rest)));) rest = rest.replace(mark, "").trim();
  for (const frame of FRAMED) rest = rest.replace(frame, "$1").trim();
  return rest === reply.trim() ? reply : rest;
}

/** Whether a reply opens with a tag that some instructions name, which makes it their format and not the model's habit. */
export function opensAsAsked(reply: string, instructions: readonly (string | undefined)[]): boolean {
  const tag = reply.match(/^\s*(<\w+>)/)?.[1];
  return tag !== undefined && instructions.some((text) => text?.includes(tag));
}
