/** The part of undici, which is Node's HTTP client, that `fetch` hands a request to. */
interface UndiciDispatcher {
  dispatch(options: object, handler: object): boolean;
}

/** Passes a request on to the process's own dispatcher, which may hold a proxy, with its time limits taken off. */
const dispatcher: UndiciDispatcher = {
  dispatch(options, handler) {
    const usual: UndiciDispatcher = Reflect.get(globalThis, Symbol.for("undici.globalDispatcher.1"));
    return usual.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler);
  },
};

/**
 * A `fetch` that waits for as long as its signal lets it. Node and Bun would give up after five minutes of silence,
 * and a slow model can take longer. `dispatcher` is Node's option, and `timeout` is Bun's.
 */
export function fetchWithoutTimeout(url: string | URL | Request, init?: RequestInit): Promise<Response> {
  return fetch(url, { ...init, dispatcher, timeout: false } as RequestInit);
}

/** The error at the bottom of a failure. Node says only "fetch failed", and lists one error for each address tried. */
export function rootCause(error: Error): Error {
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner instanceof Error ? rootCause(inner) : error;
}

/** The codes that Node and Bun give when a name is not found, a connection is not made, or TLS is not agreed. */
const NOT_CONNECTED = RegExp([
  "^(ENOTFOUND|EAI_AGAIN|ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|EPROTO|FailedToOpenSocket|UND_ERR_CONNECT_TIMEOUT)$",
  "CERT|^ERR_TLS_|WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG|HANDSHAKE|^UNABLE_TO_VERIFY_LEAF_SIGNATURE$",
].join("|"));

/** Whether a `fetch` failed before the request was sent, so that the server cannot have charged for it. */
export function neverConnected(error: Error): boolean {
  const { code = "", syscall, message } = rootCause(error) as Error & { code?: string; syscall?: string };
  if (syscall === "connect" || syscall === "getaddrinfo" || NOT_CONNECTED.test(code)) return true;
  return /connect error|dns error|\(Connect\)/i.test(message); // Deno gives no code.
}
