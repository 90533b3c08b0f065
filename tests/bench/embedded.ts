/**
 * The embedded model's calls a second, against what node-llama-cpp's own speeds allow, and beside llama-server.
 *
 *     deno run -A tests/bench/embedded.ts [--model HuggingFaceTB/SmolLM3-3B --quantization Q4_0] [--rounds 3] [--threads N]
 *
 * @module
 */
import { basename } from "node:path";
import { parseArgs } from "node:util";
import type { LlamaContextSequence, Token } from "node-llama-cpp";
import { sum } from "simple-statistics";
import { embedded, endpoint, type Model } from "reflectory";
import { loadLlama } from "../../lib/models/embedded/engine.ts";
import type { Quantization } from "../../lib/models/embedded/quantize.ts";
import { locate } from "../../lib/models/embedded/source.ts";
import { chatTokenizer } from "../../lib/models/embedded/template.ts";
import type { ChatRequest, Reply } from "../../lib/models/model.ts";
import { type MessageLayout, request } from "../../lib/program/layout.ts";
import { type Figure, table } from "./figure.ts";
import { labelGrammar, llamaServer, llamaServerBuild } from "./llama_server.ts";
import { tickets } from "./tickets.ts";

const TARGET = 0.9;

const RULES = [
  "A ticket about cancelling an order goes to Sales.",
  "A ticket about a battery that will not charge goes to Repairs.",
  "A ticket about a parcel that came damaged goes to Shipping.",
  "A ticket about an invoice or an instalment goes to Billing.",
  "A ticket about the display or an update goes to Software.",
  "A ticket about a test ride goes to Sales.",
];

/** A turn of one prompt: its requests on a block of tickets. */
interface Block {
  kind: "labels" | "free replies";
  requests: ChatRequest[];
}

/** In each round, a parent and three children answer ten new tickets with a label, and two other prompts write on five. */
async function workload(rounds: number): Promise<Block[][]> {
  const { task, examples } = await tickets();
  const parent = [task.prompt, ...RULES.slice(0, 3)];
  const racers = [parent, ...RULES.slice(3).map((rule) => [...parent, rule])].map((lines) => lines.join("\n"));
  const writers = [
    "Write the first lines of a polite answer to this customer of an e-bike maker.",
    "Write notes on this support ticket: what it is about, and what the customer wants.",
  ];
  return Array.from({ length: rounds }, (_, round) => {
    const block = (kind: Block["kind"], layout: MessageLayout, size: number) => ({
      kind,
      requests: examples.slice(round * size, (round + 1) * size).map((one) => request(layout, layout.prompt, one)),
    });
    return [
      ...racers.map((prompt) => block("labels", { ...task, prompt }, 10)),
      ...writers.map((prompt) => block("free replies", { prompt, maxTokens: 32 }, 5)),
    ];
  });
}

async function seconds(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return (performance.now() - start) / 1000;
}

/** Times node-llama-cpp alone, with and without flash attention and in two sizes of batch. */
async function rawEngine(file: string, threads?: number) {
  const READ = 128, WRITTEN = 12;
  const { llama, cores } = await loadLlama(), model = await llama.loadModel({ modelPath: file });
  const settings: { sequence: LlamaContextSequence; reading: number[]; writing: number[] }[] = [];
  threads ??= cores;
  for (const flashAttention of [true, false]) {
    for (const batchSize of [READ / 2, READ]) {
      const context = await model.createContext({ contextSize: 256, threads, flashAttention, batchSize });
      settings.push({ sequence: context.getSequence(), reading: [], writing: [] });
    }
  }
  const best = (tokens: number, key: "reading" | "writing") =>
    Math.max(...settings.map((setting) => tokens * setting[key].length / sum(setting[key])));
  return {
    threads,
    tokenize: chatTokenizer(model),
    async sample(tokens: Token[]) {
      for (const { sequence, reading, writing } of settings) {
        await sequence.clearHistory();
        reading.push(await seconds(() => sequence.evaluateWithoutGeneratingNewTokens(tokens.slice(0, READ))));
        const steps = sequence.evaluate([tokens[READ]], { yieldEogToken: true });
        for (let i = 0; i < WRITTEN; i++) writing.push(await seconds(() => steps.next()));
        await steps.return();
      }
    },
    /** Tokens a second, each in the setting that suits it best. */
    speeds: () => ({ prefill: best(READ, "reading"), decode: best(1, "writing") }),
    [Symbol.asyncDispose]: () => llama.dispose(),
  };
}

/** For each request, the tokens that a perfect cache would compute: those past the longest start of any earlier one. */
function novel(requests: Token[][]): number[] {
  return requests.map((tokens, i) => {
    const shared = requests.slice(0, i).map((other) => tokens.findIndex((token, j) => token !== other[j]));
    return tokens.length - Math.max(0, ...shared.map((length) => length < 0 ? tokens.length - 1 : length));
  });
}

type Call = { kind: Block["kind"]; request: ChatRequest; reply: Reply; seconds: number };

async function play(blocks: Block[], model: (kind: Block["kind"]) => Model): Promise<Call[]> {
  const calls: Call[] = [];
  for (const { kind, requests } of blocks) {
    for (const request of requests) {
      const start = performance.now(), reply = await model(kind).chat({ ...request, temperature: 0 });
      calls.push({ kind, request, reply, seconds: (performance.now() - start) / 1000 });
    }
  }
  return calls;
}

const WARM_UP = { messages: [{ role: "user" as const, content: "Hello" }], maxTokens: 2 };
const byKind = <T extends Call>(calls: T[]) => [...Map.groupBy(calls, ({ kind }) => kind)];
const rate = (calls: Call[]) => (calls.length / sum(calls.map((call) => call.seconds))).toPrecision(3);

/** The same requests, one at a time, through llama-server if there is one. */
async function served(file: string, threads: number, blocks: Block[]): Promise<Figure[]> {
  const build = await llamaServerBuild();
  if (!build) return [{ measure: "llama-server", value: "not run: put it on the PATH, or set LLAMA_SERVER" }];
  await using server = await llamaServer(file, ["--threads", `${threads}`, "--ctx-size", "8192"]);
  const grammar = labelGrammar((await tickets()).task.labels!);
  const [labels, free] = [{ grammar }, {}].map((own) =>
    endpoint({
      model: "default",
      baseURL: `${server.origin}/v1`,
      apiKey: "none",
      extraBody: { ...own, chat_template_kwargs: { enable_thinking: false } },
    })
  );
  await free.chat(WARM_UP);
  return byKind(await play(blocks, (kind) => kind === "labels" ? labels : free)).map(([kind, calls]) => ({
    measure: `llama-server ${build} on the same file, ${kind}`,
    value: `${rate(calls)} calls/s`,
  }));
}

export default async function embeddedBench(
  options: { model?: string; quantization?: string; rounds?: number; threads?: number } = {},
): Promise<Figure[]> {
  const { model: name = "HuggingFaceTB/SmolLM2-135M-Instruct", quantization = "Q8_0", rounds = 3 } = options;
  const file = await locate(name, quantization as Quantization).file(() => {}), work = await workload(rounds);
  await using raw = await rawEngine(file, options.threads);
  const model = embedded({ model: file, threads: raw.threads }), played: Call[] = [];
  await model.chat(WARM_UP);
  for (const blocks of work) { // The two take turns, so that a machine's changing speed touches both.
    played.push(...await play(blocks, () => model));
    await raw.sample(raw.tokenize(blocks[0].requests[0]));
  }
  await model.close();

  const { prefill, decode } = raw.speeds(), needed = novel(played.map((call) => raw.tokenize(call.request)));
  const ours = byKind(played.map((call, i) => ({ ...call, needed: needed[i] }))).map(([kind, calls]): Figure => {
    // The first token of a reply comes of reading the request. Only a free reply that ends itself takes a step to end.
    const steps = calls.map(({ reply }) =>
      reply.usage.output! - (kind !== "labels" && reply.finish === "stop" ? 0 : 1)
    );
    const least = sum(calls.map((call) => call.needed));
    const read = sum(calls.map(({ reply: { usage } }) => usage.input! - usage.cached!));
    const share = (least / prefill + sum(steps) / decode) / sum(calls.map((call) => call.seconds));
    return {
      measure: `Embedded calls a second against what the raw speeds allow, ${kind}`,
      value: `${share.toFixed(2)} (${rate(calls)} calls/s; read ${read} tokens where ${least} would do)`,
      target: `at least ${TARGET}`,
      met: share >= TARGET,
    };
  });
  return [...ours, {
    measure: `Raw speeds of ${basename(file)}, threads: ${raw.threads}`,
    value: `reads ${prefill.toFixed(1)} and writes ${decode.toFixed(1)} tokens/s`,
  }, ...await served(file, raw.threads, work.flat())];
}

if (import.meta.main) {
  const text = { type: "string" } as const;
  const { values } = parseArgs({ options: { model: text, quantization: text, rounds: text, threads: text } });
  const [rounds, threads] = [values.rounds, values.threads].map((value) => value ? Number(value) : undefined);
  console.log(table(await embeddedBench({ ...values, rounds, threads })));
}
