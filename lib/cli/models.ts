import process from "node:process";
import { embedded, endpoint, type Model, relay, type Thinking } from "../mod.ts";
import { adopted } from "../models/adopt.ts";
import type { Quantization } from "../models/embedded/quantize.ts";
import { isModel, type ModelRecord } from "../models/model.ts";
import { endpointSettings } from "../run/recall.ts";
import type { Config } from "./config.ts";
import { type Flags, refuse, type SERVER_FLAGS } from "./flags.ts";

/** The model that the flags or the config ask for, and the reflector if that is another. */
export function modelsOf(flags: Flags, config: Config): { model: Model; reflector?: Model } {
  const isServed = flags["base-url"] !== undefined || flags.model !== undefined;
  const { model: name = "default", price, concurrency, "extra-body": extraBody } = flags; // A lone model takes any name.
  const server = { baseURL: flags["base-url"], apiVersion: flags["api-version"], concurrency, price, extraBody };
  if (isServed) refuse(flags, ["embedded"], (flag) => `${flag} cannot go with --base-url or --model`);
  else refuse(flags, ["price", "extra-body"], (flag) => `${flag} is for a server, so it needs --base-url or --model`);
  const make = (thinking?: Thinking) =>
    isServed
      ? endpoint({ ...server, model: name, thinking })
      : embedded({ model: flags.embedded, quantization: flags.quantization as Quantization | undefined, thinking });
  const given = isServed || flags.embedded
    ? undefined
    : fromConfig(config, config.task?.app && !config.model ? "reflector" : "model");
  const onConfig = (flag: string) => `${flag} does not apply to the config's model: set it there`;
  if (given) refuse(flags, ["thinking"], onConfig);
  const model = given ?? make(flags.thinking);

  if (flags.relay !== undefined) {
    const served = ["reflector-base-url", "reflector-price", "reflector-extra-body", "reflector-thinking"] as const;
    refuse(flags, [...served], (flag) => `${flag} cannot go with --relay, where the chat has its own settings`);
    return { model, reflector: relay(flags.relay, { name: flags.reflector }) };
  }
  const { reflector = name, "reflector-base-url": baseURL, "reflector-thinking": thinking } = flags;
  const own = { model: reflector, price: flags["reflector-price"] ?? price, thinking };
  const ownBody = flags["reflector-extra-body"];
  if (baseURL !== undefined) {
    const apiKey = process.env.REFLECTOR_API_KEY;
    return { model, reflector: endpoint({ ...own, baseURL, apiKey, concurrency, extraBody: ownBody }) };
  }
  if (!isServed) {
    const needs = "needs --base-url, --model or --reflector-base-url";
    refuse(flags, ["reflector"], (flag) => `${flag} names a model of a server, so it ${needs}`);
    refuse(flags, ["reflector-price", "reflector-extra-body"], (flag) => `${flag} ${needs}`);
  }
  if (reflector !== name || ownBody || flags["reflector-price"]) {
    return { model, reflector: endpoint({ ...server, ...own, extraBody: ownBody ?? extraBody }) };
  }
  const other = flags.reflector ? undefined : fromConfig(config, "reflector");
  if (other ?? given) refuse(flags, ["reflector-thinking"], onConfig);
  return { model, reflector: other ?? (thinking === flags.thinking ? undefined : make(thinking)) };
}

function fromConfig(config: Config, role: "model" | "reflector"): Model | undefined {
  const model = config[role];
  if (model && !isModel(model)) throw new TypeError(`The config's '${role}' must be a model, such as endpoint() makes`);
  return model && adopted(model);
}

/** The flags, with the stored model's settings in place of those that they leave out. */
export function overStored(flags: Flags, stored: ModelRecord): Flags {
  const { baseURL, model, extraBody, thinking, lacks } = endpointSettings(stored);
  if (!baseURL || flags.embedded) return flags;
  const lacking = lacks.filter((flag) => flags[flag.slice(2) as typeof SERVER_FLAGS[number]] === undefined);
  if (lacking.length > 0) {
    throw new Error(`The run's ${lacking.join(" and ")} could hold a secret, and was not stored. Give it again`);
  }
  const own = { "base-url": baseURL, "model": model, "extra-body": extraBody, "thinking": thinking };
  return { ...own, ...Object.fromEntries(Object.entries(flags).filter(([, value]) => value !== undefined)) } as Flags;
}
