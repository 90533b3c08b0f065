import { z } from "zod";
import { checkOptions } from "../../text/options.ts";
import type { PresetOption } from "./presets.ts";

/** How the reflector is asked. */
export interface ReflectorSettings {
  /** The reflector's temperature. */
  temperature: number;
  /** The limit on the reflector's reply. A preset's is raised if a reply is cut off, and one that is given is not. */
  maxTokens: number;
  /** A cap on a prompt's length. The reflector is told it, and longer rewrites are rejected. */
  maxWords?: number;
}

/** Checks a whole number from 1 up. */
export const count = z.int().positive();

/** Checks the settings of the reflector. */
export const reflectorShape = { temperature: z.number().nonnegative(), maxTokens: count, maxWords: count.optional() };

/** A method's settings: those of the preset that is named, with the changes that are given, once they are checked. */
export function checkSettings<Shape extends z.ZodRawShape>(
  method: string,
  shape: Shape,
  presets: { standard: object; quick?: object },
  options: PresetOption | object,
): z.infer<z.ZodObject<Shape>> {
  const { standard, quick } = presets;
  checkOptions(method, options as object, [...Object.keys(shape), ...quick ? ["preset"] : []]);
  const { preset = "standard", ...given } = options as PresetOption;
  const defaults = lookUp({ standard, paper: standard, quick: { ...standard, ...quick } }, preset, "preset");
  const changes = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const { data, error } = z.object(shape).safeParse({ ...defaults, ...changes });
  if (error) throw new RangeError(`Cannot set up ${method}:\n${z.prettifyError(error)}`);
  return data;
}

/** The choice of this name, or an error that lists them all. */
export function lookUp<T>(choices: Readonly<Record<string, T>>, name: string, kind: string): T {
  if (Object.hasOwn(choices, name)) return choices[name];
  throw new RangeError(`There is no ${kind} "${name}". Choose from ${Object.keys(choices).join(", ")}.`);
}
