import { neverConnected, rootCause } from "../fetch.ts";
import { ModelError } from "../model.ts";
import { Retry } from "../retry.ts";

/** The SDK's errors that a reply may cause. Its others are about a setting, and no request can mend those. */
const PASSING = /^AI_(APICall|EmptyResponseBody|InvalidResponseData|JSONParse|NoContentGenerated|TypeValidation)Error$/;

/** What an error of the AI SDK means for the work, if it is not a server's refusal. */
export function sdkFailure(name: string, error: unknown, timedOutAfter?: number): unknown {
  if (!(error instanceof Error)) return error;
  const failure = (kind: ModelError["kind"], message: string) => new ModelError(kind, message, { cause: error });
  if (neverConnected(error)) {
    return new Retry(failure("fatal", `Cannot reach ${name}. Is the server running? ${rootCause(error).message}`));
  }
  if (timedOutAfter || PASSING.test(error.name) || rootCause(error) !== error) {
    const reason = timedOutAfter ? `it timed out ('timeoutMs' is ${timedOutAfter})` : error.message.slice(0, 500);
    return new Retry(failure("outage", `No reply from ${name}: ${reason}`), { charged: true });
  }
  return error.name.startsWith("AI_") ? failure("fatal", `${name}: ${error.message}`) : error;
}
