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
