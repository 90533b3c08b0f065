import { z } from "zod";

/** How the reflector is asked. */
export interface ReflectorSettings {
  /** The reflector's temperature. */
  temperature: number;
  /** The limit on the reflector's reply. */
  maxTokens: number;
  /** A cap on a prompt's length. The reflector is told it, and longer rewrites are rejected. */
  maxWords?: number;
}

/** Checks a whole number from 1 up. */
export const count = z.int().positive();

/** Checks the settings of the reflector. */
export const reflectorShape = { temperature: z.number().nonnegative(), maxTokens: count, maxWords: count.optional() };

/** The defaults, with the changes that are given, once they are checked. */
export function settle<T>(name: string, schema: z.ZodType<T>, defaults: object, given: object): T {
  const changes = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const { data, error } = schema.safeParse({ ...defaults, ...changes });
  if (error) throw new RangeError(`Cannot set up ${name}:\n${z.prettifyError(error)}`);
  return data;
}

/** The choice of this name, or an error that lists them all. */
export function lookUp<T>(choices: Readonly<Record<string, T>>, name: string, kind: string): T {
  if (Object.hasOwn(choices, name)) return choices[name];
  throw new RangeError(`There is no ${kind} "${name}". Choose from ${Object.keys(choices).join(", ")}.`);
}
