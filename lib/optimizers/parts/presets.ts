import type { Model } from "../../models/model.ts";

/**
 * The numbers that an optimizer starts from. "standard" is the default, and "paper" is another name for it. "quick" is
 * for a model on a small machine.
 */
export type Preset = "standard" | "paper" | "quick";

/** What every optimizer with presets takes. */
export interface PresetOption {
  /** The numbers to start from: the method's own by default, or "quick" ones for a model on a small machine. */
  preset?: Preset;
}

/** How a small reflector is asked for a few rules or edits. */
export const SHORT_REPLY = { temperature: 0.3, maxTokens: 256 };

/** How a small reflector is asked for a whole prompt, which it must write in good time. */
export const SHORT_PROMPT = { temperature: 0.3, maxTokens: 400, maxWords: 150 };

/** The preset that suits a reflector: the quick one if its weights are on this machine. */
export function presetFor(reflector: Model): Preset {
  return reflector.identity.weights ? "quick" : "standard";
}
