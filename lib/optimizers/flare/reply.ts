import type { Reply } from "../../models/model.ts";
import { withoutEcho } from "../../reflection/echo.ts";
import { type ReadRewrite, readRewrite } from "../../reflection/reply.ts";
import { BLANK } from "./message.ts";

/** The reflector's diagnosis, which is all before the first fence, and the prompt that follows it. */
export function readDiagnosed(
  { text, finish }: Pick<Reply, "text" | "finish">,
  parent?: string,
): ReadRewrite & { diagnosis?: string } {
  const fence = /^ {0,3}`{3,}/m.exec(text) ?? /`{3,}/.exec(text);
  const diagnosis = text.slice(0, fence?.index).trim().replace(/^[#*\s]*diagnosis[*\s]*(:\**|\n)/i, "").trim();
  // A diagnosis may be far longer than its prompt, which `readRewrite` would take for an aside.
  const reading = unechoed(readRewrite({ text: text.slice(fence?.index), finish }, parent));
  return { ...reading, ...diagnosis && finish !== "refusal" && { diagnosis } };
}

function unechoed(reading: ReadRewrite): ReadRewrite {
  if (reading.prompt === undefined) return reading;
  const prompt = withoutEcho(reading.prompt, `${BLANK}(?:, in at most \\d+ words)?`);
  return prompt ? { prompt } : { failure: "The reply only repeats the form." };
}
