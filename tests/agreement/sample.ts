import { parseArgs } from "node:util";
import { command, UsageError } from "../../lib/cli/command.ts";
import { embedded, evaluate, loadBenchmark, type Model } from "../../lib/mod.ts";
import type { Quantization } from "../../lib/models/embedded/quantize.ts";
import { isScored } from "../../lib/program/outcome.ts";
import { sample, seeded } from "../../lib/statistics/random.ts";
import { labelOf, REAL } from "../benchmarks/real.ts";

const HELP =
  `Scores three examples of each benchmark on an embedded model. It shows that they run, and measures nothing.

deno task sample DATA_FOLDER --model NAME [options]

  --model NAME          a GGUF file, a folder, or a Hugging Face name
  --quantization NAME   Q4_0 (the default) or Q8_0
  --max-tokens N        the limit on a reply: 96 by default
  --only NAME           just this benchmark, with all its variants; may be repeated
  --cache FILE          keeps the replies, so that the command can be run again to resume`;

/** Settings of `sampleTable()`. */
export interface SampleOptions {
  from: string;
  model: Model;
  maxTokens: number;
  only?: string[];
  cache?: string;
}

/** The lines of a Markdown table, each as soon as its benchmark is scored. */
export async function* sampleTable({ from, model, maxTokens, only, cache }: SampleOptions): AsyncIterable<string> {
  yield "| Benchmark | Examples | Metric | Scored | Cut off | Score |\n| --- | --- | --- | --- | --- | --- |";
  for (const [name, options] of REAL) {
    // Unless they are asked for, the variants that only choose among the same rows are left out.
    const repeats = options.train || ["current", "answerable"].includes(options.variant!);
    if (only ? !only.includes(name) : repeats) continue;
    const { task, examples } = await loadBenchmark(name, { from, ...options });
    const drawn = sample(examples, 3, seeded("sample", name));
    const { score, n, outcomes } = await evaluate({ task: { ...task, maxTokens }, examples: drawn, model, cache });
    for (const outcome of outcomes) if (!isScored(outcome)) console.error("%s", `${name}: ${outcome.reason}`);
    const cut = outcomes.filter(isScored).filter(({ trace }) => trace.main.finish === "length").length;
    const cells = [
      labelOf(name, options),
      examples.length,
      task.metric.name,
      `${n} of 3`,
      cut,
      score?.toFixed(2) ?? "–",
    ];
    yield `| ${cells.join(" | ")} |`;
  }
}

if (import.meta.main) {
  await command("sample", async () => {
    const text = { type: "string" } as const;
    const options = {
      ...{ model: text, quantization: text, cache: text },
      only: { type: "string", multiple: true },
      "max-tokens": { type: "string", default: "96" },
      help: { type: "boolean", short: "h" },
    } as const;
    const { values: flags, positionals } = parseArgs({ args: Deno.args, options, allowPositionals: true });
    if (flags.help) return console.log(HELP);
    if (positionals.length !== 1 || !flags.model) throw new UsageError("Name one folder, and a --model");
    const unknown = flags.only?.find((name) => !REAL.some(([known]) => known === name));
    if (unknown) throw new UsageError(`--only must name a benchmark with real rows: received ${unknown}`);
    const maxTokens = Number(flags["max-tokens"]), { only, cache } = flags;
    const quantization = flags.quantization as Quantization | undefined;
    const model = embedded({ model: flags.model, quantization, contextTokens: 16_384 }); // τ²-bench needs the room.
    for await (const line of sampleTable({ from: positionals[0], model, maxTokens, only, cache })) {
      console.log("%s", line);
    }
    await model.close();
  });
}
