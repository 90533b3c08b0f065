// Each runtime has its own HTTP client, with its own errors and time limits. A user must see no difference.
import assert from "node:assert/strict";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { RUNTIMES } from "../support/runtimes.ts";
import { serve } from "../support/scripted.ts";
import { sh } from "./project.ts";

const HEAD = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n";

/** A server that sends these bytes in answer to anything. It then hangs up, unless it is to stall. */
async function raw(bytes: string, stall = false) {
  const server = createServer((socket) => {
    socket.on("error", () => {}); // A client may hang up first.
    socket.once("data", () => stall ? socket.write(bytes) : socket.end(bytes));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { url: `${origin}/${stall ? "stall" : "v1"}`, [Symbol.asyncDispose]: () => server[Symbol.asyncDispose]() };
}

/** Tests requests from a project. */
export async function checkNetwork(t: Deno.TestContext, project: string): Promise<void> {
  await using stack = new AsyncDisposableStack();
  const working = stack.use(serve(() => "Hi"));
  const serving = async (bytes: string, stall?: boolean) => stack.use(await raw(bytes, stall)).url;
  const unreachable = /^fatal: Cannot reach http\S*127\S* Is the server running\? (?!fetch failed)\w/;
  const lost = /^outage: No reply from http\S*: (?!fetch failed)\w/;
  const late = /^outage: No reply from http\S*: it timed out/;
  const gone = await raw("");
  const cases: [url: string, ending: RegExp][] = [
    [working.url, /^Hi$/],
    [gone.url, unreachable],
    [(await serving("HTTP/1.1 400 Bad Request\r\n\r\n")).replace("http", "https"), unreachable],
    [await serving(""), lost],
    [await serving(`${HEAD}content-length: 99\r\n\r\n{`), lost],
    [await serving("", true), late],
    [await serving(`${HEAD}content-length: 99\r\n\r\n{`, true), late],
    [await serving(`${HEAD}transfer-encoding: chunked\r\n\r\n1\r\n{\r\n`, true), late],
    [await serving(`${HEAD}\r\n${"x".repeat(33e6)}`), /^outage: .* sent a reply of over 32 MB/],
  ];
  await gone[Symbol.asyncDispose]();

  for (const { name, command } of RUNTIMES) {
    await t.step(`${name}: a server that cannot be reached is told from one that fails to reply`, async () => {
      const endings = JSON.parse(await sh(project, [...command, "requests.js", ...cases.map(([url]) => url)]));
      for (const [i, [, expected]] of cases.entries()) assert.match(endings[i], expected);
    });
  }

  const node = RUNTIMES.find(({ name }) => name === "Node");
  await t.step({
    name: "Node's own time limit does not cut off a slow model",
    ignore: !node,
    async fn() {
      const release = Promise.withResolvers<string>();
      await using server = serve((_, request) => {
        if (request.url.endsWith("/release")) release.resolve("At last");
        return release.promise;
      });
      const printed = await sh(project, [...node!.command, "patience.js", server.origin]).finally(() =>
        release.resolve("")
      );
      assert.equal(printed, "UND_ERR_HEADERS_TIMEOUT UND_ERR_HEADERS_TIMEOUT\nAt last");
    },
  });
}
