import { join } from "node:path";
import { clearTimeout, setTimeout } from "node:timers";
import { setTimeout as sleep } from "node:timers/promises";
import { digest } from "../text/digest.ts";
import { counted } from "../text/numbers.ts";
import { checkOptions } from "../text/options.ts";
import { modelOf, type SendOptions } from "./define.ts";
import { type ChatRequest, type Model, ModelError } from "./model.ts";
import { withoutReasoning } from "./reasoning.ts";
import { Exchange } from "./relay/exchange.ts";
import { requestText } from "./relay/request.ts";

/** Settings of `relay()`. */
export interface RelayOptions {
  /** The chat model that answers: "relay" by default. Runs and caches know it by this, and not by the folder. */
  name?: string;
  /** The longest request that the chat takes, in tokens. Evidence for a reflector is cut to fit it. */
  contextTokens?: number;
}

const POLL_MS = 250;

/**
 * A model whose requests become files in a folder, and whose replies are read from the files beside them. Paste each
 * request into a chat, and save its reply. It waits for as long as that takes, and survives a restart.
 *
 * ```ts
 * import { relay } from "reflectory";
 *
 * const reflector = relay("outputs/relay");
 * ```
 */
export function relay(folder: string, options: RelayOptions = {}): Model {
  checkOptions("relay()", options, ["name", "contextTokens"]);
  if (typeof folder !== "string" || folder.trim() === "") throw new TypeError("relay() needs a folder for its files");
  const { name = "relay", contextTokens } = options;
  const waiting = new Set<Exchange>();
  let reminder: ReturnType<typeof setTimeout> | undefined;

  /** Requests that are written or answered together get one notice. */
  function remind(notify: SendOptions["notify"]): void {
    clearTimeout(reminder);
    if (waiting.size > 0) {
      reminder = setTimeout(() => notify?.(awaited(folder, waiting), { passing: true }), 4 * POLL_MS);
    }
  }

  async function send(request: ChatRequest, { draw, signal, notify }: SendOptions) {
    const text = requestText(request);
    const exchange = fatally(() => new Exchange(folder, digest([name, text, draw]).slice(0, 10), text));
    waiting.add(exchange);
    remind(notify);
    try {
      for (;; await sleep(POLL_MS, undefined, { signal })) {
        const reply = fatally(() => exchange.collect((message) => notify?.(message, { passing: true })));
        if (reply !== undefined) return { text: withoutReasoning(reply), usage: { dollars: 0 } };
      }
    } finally {
      waiting.delete(exchange);
      remind(notify);
    }
  }

  const definition = { name, identity: { relay: name }, contextTokens, deterministic: true, concurrency: 1000, send };
  return modelOf({ ...definition, price: { input: 0, output: 0 } }, () => undefined, { isFree: true });
}

function awaited(folder: string, waiting: ReadonlySet<Exchange>): string {
  const [first] = [...waiting].map(({ stem }) => stem).sort();
  const replies = waiting.size === 1 ? "1 reply" : `${waiting.size.toLocaleString("en")} replies`;
  const others = waiting.size > 1 ? `, and so for the ${counted(waiting.size - 1, "other request")} there` : "";
  return `Waiting for ${replies}. Paste ${join(folder, `${first}.request.txt`)} into a new chat, and save the whole ` +
    `reply in ${first}.reply.txt beside it${others}.`;
}

/** A folder that cannot be used will not mend itself. */
function fatally<T>(work: () => T): T {
  try {
    return work();
  } catch (cause) {
    throw new ModelError("fatal", `The relay cannot use its folder. ${(cause as Error).message}`, { cause });
  }
}
