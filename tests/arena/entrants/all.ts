import type { Entrant } from "../entrant.ts";
import { pasted, seed, turns } from "./baselines.ts";
import { joint, jointTurns } from "./joint.ts";
import { gepa, gepaUnfenced, mipro } from "./peers.ts";
import { race } from "./race.ts";

/** In the order that they run, the cheapest first. */
export const ENTRANTS: readonly Entrant[] = [seed, pasted, turns, race, joint, jointTurns, gepa, gepaUnfenced, mipro];
