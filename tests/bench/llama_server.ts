import { setTimeout as sleep } from "node:timers/promises";

const program = () => Deno.env.get("LLAMA_SERVER") ?? "llama-server";

/** The build of the llama-server that LLAMA_SERVER names, or that is on the PATH; undefined if there is none. */
export async function llamaServerBuild(): Promise<string | undefined> {
  try {
    const { stderr } = await new Deno.Command(program(), { args: ["--version"] }).output();
    return new TextDecoder().decode(stderr).match(/version: (.*)/)?.[1] ?? "unknown";
  } catch (error) {
    if (!(error instanceof Deno.errors.NotFound) || Deno.env.has("LLAMA_SERVER")) throw error;
  }
}

/** A port of the loopback address that nothing listens on. */
export function freePort(): number {
  using listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  return listener.addr.port;
}

/** A server's process. Disposing of it ends it. */
export interface Server extends AsyncDisposable {
  origin: string;
  kill(signal: Deno.Signal): Promise<void>;
}

/** Starts a program, and waits until it answers on a port, at /health by default. */
export async function startServer(
  command: string,
  args: string[],
  port: number,
  { env, health = "/health" }: { env?: Record<string, string>; health?: string } = {},
): Promise<Server> {
  const child = new Deno.Command(command, { args, env, stdin: "null", stdout: "null", stderr: "piped" }).spawn();
  const origin = `http://127.0.0.1:${port}`, log = new Response(child.stderr).text();
  let ended = false;
  const status = child.status.then(() => ended = true);
  const kill = async (signal: Deno.Signal) => {
    if (!ended) child.kill(signal);
    await status;
  };
  const healthy = () => fetch(origin + health).then((reply) => reply.text().then(() => reply.ok), () => false);
  for (const deadline = Date.now() + 120_000; !await healthy(); await sleep(100)) {
    if (!ended && Date.now() < deadline) continue;
    await kill("SIGTERM");
    throw new Error(`${command} did not come up:\n${(await log).slice(-2000)}`);
  }
  return { origin, kill, [Symbol.asyncDispose]: () => kill("SIGTERM") };
}

/** Starts llama-server on a GGUF file. */
export function llamaServer(file: string, flags: string[], port: number = freePort()): Promise<Server> {
  return startServer(program(), ["--model", file, "--host", "127.0.0.1", "--port", `${port}`, ...flags], port);
}

/** The `grammar` field that holds llama-server's reply to one of some labels. */
export function labelGrammar(labels: readonly string[]): string {
  return `root ::= ${labels.map((label) => JSON.stringify(label)).join(" | ")}`;
}
