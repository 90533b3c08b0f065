import { Buffer } from "node:buffer";
import type { Message } from "../model.ts";

/** No server has a smaller context by default, and a request of fewer bytes than the second figure fits in it. */
const SMALLEST_CONTEXT = 2048;
const SHORT = 3000;

/** What a chat template may add: to a request, and to each of its messages. */
const FRAME = { request: 30, message: 4 };

/** The fewest tokens for a byte, until short requests have shown how many. English has about 0.22. */
const SPARSE = 0.18;

/** Tells from the counts of tokens whether a server drops the part of a request that does not fit, as Ollama does. */
export class TruncationWatch {
  #tokensPerByte?: number;
  /** A server that gives every request one count does not count. */
  readonly #counts = new Set<number>();

  /** About how many tokens a request had, if the server counted far fewer. */
  uncut(messages: readonly Message[], counted: number = 0): number | undefined {
    if (counted === 0) return undefined;
    const bytes = messages.reduce((sum, { content }) => sum + Buffer.byteLength(content ?? ""), 0);
    if (bytes <= SHORT) {
      this.#counts.add(counted);
      const own = counted - FRAME.request - FRAME.message * messages.length;
      // In a shorter one, the template's share is too uncertain.
      if (own >= 2 * FRAME.request) this.#tokensPerByte = Math.min(this.#tokensPerByte ?? Infinity, own / bytes);
      return undefined;
    }
    const expected = Math.round(bytes * (this.#tokensPerByte ?? SPARSE));
    const isConstant = this.#counts.size === 1 && this.#counts.has(counted);
    return expected > SMALLEST_CONTEXT && counted < 0.8 * expected && !isConstant ? expected : undefined;
  }
}
