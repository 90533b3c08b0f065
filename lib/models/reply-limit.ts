import type { Refusal } from "./endpoint/refusal.ts";
import { ModelError, type Reply } from "./model.ts";
import { HIGHEST_LIMIT } from "./providers.ts";

/** The highest limit that the library chooses by itself. OpenAI advises leaving 25,000 tokens for reasoning. */
export const CEILING = 32_768;

/** The lowest that it begins from. A model often says a sentence or two where a word would do. */
export const SHORTEST = 256;

/** A reply as it is cached. If it is cut off although its limit was raised, it says what ended it. */
export interface SizedReply extends Reply {
  endedBy?: "ceiling" | "context" | "model";
}

/** A reply that the library's highest limit has cut off. */
export class CutOff extends ModelError {
  constructor(readonly reply: Reply) {
    super(
      "rejected",
      `The reply was cut off at ${CEILING.toLocaleString("en")} tokens. To allow more, set 'maxTokens'.`,
    );
  }
}

/** The first limit for replies that are meant to be like these texts. */
export function limitFor(texts: readonly string[]): number {
  const longest = texts.reduce((most, text) => Math.max(most, text.length), 0);
  return Math.min(CEILING, Math.max(SHORTEST, powerOfTwo(longest))); // A token for each character is about four times enough.
}

/** The next power of two. */
export function powerOfTwo(least: number): number {
  return 2 ** Math.ceil(Math.log2(least));
}

/** The highest limit on a reply that the server takes, if a refusal names one. */
export function highestLimit({ message }: Refusal): number | undefined {
  const named = HIGHEST_LIMIT.map((words) => message.match(words)?.[1]).find(Boolean);
  return named === undefined ? undefined : Number(named);
}

/** Whether a text ends by saying one thing over and over, so that no limit would be enough. */
export function isLooping(text: string): boolean {
  return text.length > 2000 && text.slice(text.length / 2).split(text.slice(-200)).length > 4;
}

/** Whether a reply was cut off with no higher limit tried, as one in an older cache may be. */
export function mayNeedMore({ finish, text, endedBy }: SizedReply): boolean {
  return finish === "length" && !endedBy && !isLooping(text);
}

/** The reply for the caller. One that our own limit or a full context has cut off is no answer, and so no wrong one. */
export function settled({ endedBy, ...reply }: SizedReply): Reply {
  if (endedBy === "context") throw new ModelError("overflow", "The reply was cut off by the end of the context.");
  if (endedBy === "ceiling") throw new CutOff(reply);
  return reply;
}
