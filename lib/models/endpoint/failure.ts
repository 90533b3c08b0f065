import { malformedCall, ModelError, type Reply } from "../model.ts";
import { type Meaning, SIGNS } from "../providers.ts";
import { Retry } from "../retry.ts";
import type { Refusal } from "./refusal.ts";

/** A request that a server would not take, and would refuse again. */
export class Refused extends ModelError {
  constructor(kind: ModelError["kind"], message: string, readonly refusal: Refusal, readonly meaning?: Meaning) {
    super(kind, message);
  }
}

/** Whom a refusal came from, and where the user gives the key for it. */
export interface Refuser {
  server: string;
  keyIn?: string;
}

const BY_STATUS: Record<number, Meaning> = {
  401: "bad key",
  402: "no credit",
  403: "bad key",
  404: "no such model",
  405: "no such model",
  413: "overflow",
};

/** A failing server may quote anything, so its words count only if it blames the request. */
function meaningOf({ status, codes, message, waitMs }: Refusal): Meaning | undefined {
  const sign = SIGNS.find(({ code, words }) =>
    codes.some((one) => code?.test(one)) || (status < 500 && words?.test(message))
  );
  // OpenRouter's 402 with a wait is about the requests in flight, and not the balance.
  return sign?.means ?? (status === 402 && waitMs !== undefined ? undefined : BY_STATUS[status]);
}

/** The reply that a refusal stands for, if the model did answer and the server would not pass that on. */
export function replyIn(refusal: Refusal): Reply | undefined {
  const { generated = "" } = refusal;
  switch (meaningOf(refusal)) {
    case "cut off":
      return { text: "", finish: "length", usage: {} };
    case "malformed call":
      return { text: "", toolCalls: [malformedCall(generated)], finish: "stop", usage: {} };
    case "malformed JSON":
      return {
        text: generated,
        finish: /max completion tokens reached/.test(generated) ? "length" : "stop",
        usage: {},
      };
  }
}

/** What any other refusal means for the work. */
export function classify(refusal: Refusal, { server, keyIn }: Refuser): Refused | Retry {
  const { status, message, waitMs } = refusal;
  const said = `${server} answered ${status}: ${message.slice(0, 500)}`;
  const meaning = meaningOf(refusal);
  const fatal = (advice: string) => new Refused("fatal", `${said}\n${advice}`, refusal, meaning);
  switch (meaning) {
    case "no credit":
      return fatal("The account is out of credit. Add some, and the work resumes from here.");
    case "daily quota":
      return fatal("The account has no quota left for this model today. Once it has, the work resumes from here.");
    case "bad key":
      return fatal(keyIn ? `Check the key: ${keyIn}.` : "Check the key.");
    case "no such model":
      return fatal("Check the model's name and the base URL, which usually ends in /v1.");
    case "overflow":
      return new Refused("overflow", said, refusal, meaning);
  }
  if (meaning || (status < 500 && ![402, 408, 409, 429].includes(status))) {
    return new Refused("rejected", said, refusal, meaning);
  }
  const limited = status === 429 || status === 402;
  return new Retry(new ModelError("outage", said), {
    busy: limited || status === 503 || status === 529,
    limited,
    waitMs,
  });
}
