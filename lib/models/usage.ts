import { Buffer } from "node:buffer";

/** What a request used. A count that the server did not give is absent, not zero. */
export interface Usage {
  input?: number;
  output?: number;
  /** The part of `input` that came from the server's prefix cache. */
  cached?: number;
  /** The part that was written to that cache, where the server charges for this. */
  cacheWritten?: number;
  dollars?: number;
}

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
  /** For input that is written to the cache: by default, 1.25 times `input`. */
  cacheWrite?: number;
}

/** What these tokens cost, if both the price and the counts are known. */
export function dollarsFor(usage: Usage, price?: Price): number | undefined {
  const { input, output, cached = 0, cacheWritten = 0 } = usage;
  if (!price || input === undefined || output === undefined) return undefined;
  const { cachedInput = price.input, cacheWrite = 1.25 * price.input } = price;
  const plain = Math.max(0, input - cached - cacheWritten);
  return (plain * price.input + cached * cachedInput + cacheWritten * cacheWrite + output * price.output) / 1e6;
}

/** The tokens of a request, and of its reply. */
export type Tokens = Required<Pick<Usage, "input" | "output">>;

/** The most tokens in a request: none is shorter than a byte, and the allowance is for what a chat template adds. */
export function mostInput(request: object): number {
  return Buffer.byteLength(JSON.stringify(request)) + 256;
}
