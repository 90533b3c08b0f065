import { Buffer } from "node:buffer";

/** What a request used. A count that the server did not give is absent, not zero. */
export interface Usage {
  input?: number;
  output?: number;
  /** The part of `input` that came from the server's prefix cache. */
  cached?: number;
  dollars?: number;
}

/** Dollars for a million tokens. */
export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
}

/** What these tokens cost, if both the price and the counts are known. */
export function dollarsFor({ input, output, cached = 0 }: Usage, price?: Price): number | undefined {
  if (!price || input === undefined || output === undefined) return undefined;
  return ((input - cached) * price.input + cached * (price.cachedInput ?? price.input) + output * price.output) / 1e6;
}

/** The tokens of a request, and of its reply. */
export type Tokens = Required<Pick<Usage, "input" | "output">>;

/** The most tokens in a request: none is shorter than a byte, and the allowance is for what a chat template adds. */
export function mostInput(request: object): number {
  return Buffer.byteLength(JSON.stringify(request)) + 256;
}
