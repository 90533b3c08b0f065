import { parseArgs } from "node:util";
import type { Thinking } from "../models/providers.ts";
import type { Price } from "../models/usage.ts";
import { DEMONSTRATIONS } from "../program/layout.ts";
import { isRecord, structureIn } from "../text/json.ts";
import { columnFlags } from "./columns.ts";
import { oneOf, UsageError } from "./command.ts";

const text = { type: "string" } as const;
const texts = { type: "string", multiple: true } as const;
const toggle = { type: "boolean" } as const;

const comparing = {
  "against": text,
  "against-file": text,
  "against-model": text,
  "against-base-url": text,
  "against-price": text,
  "against-thinking": text,
  "margin": text,
  "summary": text,
};

const options = {
  ...columnFlags,
  "help": { type: "boolean", short: "h" } as const,
  "split": text,
  "prompt": text,
  "prompt-file": text,
  "keep": texts,
  "keep-file": texts,
  "description": text,
  "task": text,
  "demonstrations": text,
  "metric": text,
  "rubric": text,
  "scale": text,
  "criterion": texts,
  "known-grade": text,
  "known-output": text,
  "max-tokens": text,
  "config": text,
  "benchmark": text,
  "variant": text,
  "from": text,
  "optimizer": text,
  "preset": text,
  "iterations": text,
  "budget": text,
  "hidden": text,
  "shots": text,
  "max-words": text,
  "seed": text,
  "racing": toggle,
  "base-url": text,
  "model": text,
  "price": text,
  "extra-body": text,
  "thinking": text,
  "reflector": text,
  "reflector-thinking": text,
  "reflector-base-url": text,
  "reflector-price": text,
  "reflector-extra-body": text,
  "reflector-max-tokens": text,
  "relay": text,
  "api-version": text,
  "concurrency": text,
  "embedded": text,
  "quantization": text,
  "dry-run": toggle,
  "max-calls": text,
  "max-dollars": text,
  "max-minutes": text,
  "out": text,
  "cache": text,
  "retry": toggle,
  "regrade": toggle,
  "extend": text,
  "note": texts,
  "json": toggle,
  ...comparing,
};

/** The name of a flag. */
export type Flag = keyof typeof options;

/** The flags of the optimize command. */
const OPTIMIZE = Object.keys(options).filter((name) => !Object.hasOwn(comparing, name));

/** Those that name a server's model, and its judge or reflector. */
export const SERVER_FLAGS = ["base-url", "model", "api-version", "price", "thinking", "extra-body"] as const;
export const MODEL_FLAGS = [
  ...SERVER_FLAGS,
  "concurrency",
  "embedded",
  "quantization",
  "reflector",
  "reflector-base-url",
  "reflector-price",
  "reflector-thinking",
  "reflector-extra-body",
  "relay",
] as const;

/** The caps. */
export const CAP_FLAGS = ["max-calls", "max-dollars", "max-minutes"] as const;

const AMOUNT = String.raw`\$?(\d{1,15}(?:\.\d*)?|\.\d+)`;

/** The flags of a command that takes these, and its FILE or FOLDER. */
export function readFlags(args: string[], taken: readonly Flag[] = OPTIMIZE as Flag[]) {
  const own = Object.fromEntries(["help" as const, ...taken].map((name) => [name, options[name]])) as typeof options;
  const { values, positionals } = parseArgs({ args, options: own, allowPositionals: true });
  if (positionals.length > 1) {
    throw new UsageError(`Name at most one file or folder: received ${positionals.join(", ")}`);
  }

  /** The numbers in a flag, which must have this form. */
  function numbers(flag: Flag, form: RegExp, demand: string): number[] | undefined {
    const value = values[flag] as string | undefined;
    if (value === undefined || form.test(value)) return value?.replaceAll("$", "").split(/[/,]/).map(Number);
    throw new UsageError(`--${flag} must be ${demand}: received ${value}`);
  }
  const whole = (flag: Flag) => numbers(flag, /^\d{1,15}$/, "a whole number")?.[0];
  const amount = (flag: Flag) => numbers(flag, RegExp(`^${AMOUNT}$`), "a number")?.[0];

  function price(flag: Flag): Price | undefined {
    const demand = "the dollars for a million tokens in and out, such as 0.4/1.6";
    const given = numbers(flag, RegExp(`^${AMOUNT}/${AMOUNT}$`), demand);
    return given && { input: given[0], output: given[1] };
  }

  function body(flag: Flag): Record<string, unknown> | undefined {
    const given = structureIn(values[flag]);
    if (values[flag] === undefined || isRecord(given)) return given as Record<string, unknown> | undefined;
    throw new UsageError(`--${flag} must be a JSON object, such as '{"reasoning_effort":"low"}'`); // It may hold a secret.
  }

  function thinking(flag: `${"" | "reflector-" | "against-"}thinking`): Thinking | undefined {
    const given = oneOf(flag, values[flag], ["off", "on", "low", "medium", "high"]);
    return given === "off" ? false : given === "on" || given;
  }

  const sizes = numbers("split", /^[1-9]\d*(\/[1-9]\d*){2}$/, "three sizes, such as 100/150/150");
  return {
    ...values,
    "file": positionals.at(0),
    "split": sizes as [number, number, number] | undefined,
    "demonstrations": oneOf("demonstrations", values.demonstrations, DEMONSTRATIONS),
    "scale": whole("scale"),
    "margin": amount("margin"),
    "against-price": price("against-price"),
    "against-thinking": thinking("against-thinking"),
    "max-tokens": whole("max-tokens"),
    "iterations": whole("iterations"),
    "hidden": whole("hidden"),
    "shots": numbers("shots", /^[1-9]\d*(,[1-9]\d*)*$/, "numbers of examples, such as 1,3,5"),
    "max-words": whole("max-words"),
    "seed": whole("seed") ?? 0,
    "price": price("price"),
    "extra-body": body("extra-body"),
    "thinking": thinking("thinking"),
    "reflector-thinking": thinking("reflector-thinking"),
    "reflector-price": price("reflector-price"),
    "reflector-extra-body": body("reflector-extra-body"),
    "reflector-max-tokens": whole("reflector-max-tokens"),
    "concurrency": whole("concurrency"),
    "max-calls": whole("max-calls"),
    "max-dollars": amount("max-dollars"),
    "max-minutes": amount("max-minutes"),
  };
}

/** What `readFlags` gives. */
export type Flags = ReturnType<typeof readFlags>;

/** Refuses the first of some flags that is given, since it would have no effect. */
export function refuse(flags: Flags, names: readonly (keyof Flags)[], reason: (flag: string) => string): void {
  const given = names.find((name) => flags[name] !== undefined);
  if (given) throw new UsageError(reason(given === "file" ? "a FILE" : `--${given}`));
}
