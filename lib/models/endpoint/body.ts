import { Buffer } from "node:buffer";
import { fetchWithoutTimeout } from "../fetch.ts";

/** The most that a server may send in answer to one request. A reply of 128,000 tokens has under 1 MB. */
export const MAX_REPLY_BYTES = 32e6;

/** The server sent more than that. */
export class ReplyTooLarge extends Error {}

/**
 * A `fetch` for the openai package, which would read a body of any size, and waits for ever for the rest of a refusal.
 * Such bodies are read here, while the package's timeout still runs.
 */
export async function fetchWhole(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  const response = await fetchWithoutTimeout(url, init);
  const { ok, headers, body } = response;
  const declared = Number(headers.get("content-length") ?? NaN);
  if (!body || (ok && declared <= MAX_REPLY_BYTES && !headers.has("content-encoding"))) return response;
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES || declared > MAX_REPLY_BYTES) throw new ReplyTooLarge();
    chunks.push(chunk);
  }
  return new Response(Buffer.concat(chunks), response);
}
