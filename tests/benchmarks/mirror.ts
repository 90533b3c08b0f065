import { served } from "./rows.ts";

/** A loopback server, the requests that it got, and an empty folder for downloads. */
export interface Mirror extends AsyncDisposable {
  mirror: string;
  store: string;
  requests: { path: string; authorization: string | null }[];
}

/** Serves our own rows, except where `answer` gives a response. */
export function startMirror(answer?: (path: string) => Response | undefined): Mirror {
  const requests: Mirror["requests"] = [], store = Deno.makeTempDirSync();
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, ({ url, headers }) => {
    const path = new URL(url).pathname, body = Object.entries(served).find(([end]) => path.endsWith(end))?.[1];
    requests.push({ path, authorization: headers.get("authorization") });
    return answer?.(path) ?? new Response(body, { status: body ? 200 : 404 });
  });
  return {
    mirror: `http://127.0.0.1:${server.addr.port}`,
    store,
    requests,
    async [Symbol.asyncDispose]() {
      await server.shutdown();
      await Deno.remove(store, { recursive: true });
    },
  };
}

/** A test that cannot reach a benchmark's real address, whatever goes wrong in it. */
export function offline(name: string, fn: () => Promise<void>): void {
  Deno.test(
    name,
    { permissions: { net: ["127.0.0.1"], read: true, write: true, env: true, sys: true, ffi: true } },
    fn,
  );
}
