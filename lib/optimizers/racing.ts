import { z } from "zod";
import { TOLERANCE } from "../metrics/metric.ts";
import { normalQuantile } from "../statistics/distributions.ts";
import type { Optimizer, Search } from "./optimizer.ts";
import { BlockCalibrator } from "./parts/blocks.ts";
import { checkSettings, count } from "./parts/settings.ts";
import { emptyProposal, type Evaluation } from "./step.ts";

/** Settings of `racing()`. */
export interface RacingOptions {
  /** The examples in the first block, 20 by default. Each later block doubles the total. */
  block?: number;
  /** A candidate is dropped once its chance of beating the best is under this: 0.2 by default. */
  risk?: number;
}

const shape = { block: count, risk: z.number().gt(0).lt(0.5) };

/**
 * The same optimizer, but it calibrates in blocks, and drops a candidate once that is unlikely to beat the best.
 *
 * ```ts
 * import { gepa, racing } from "reflectory";
 *
 * const optimizer = racing(gepa(), { risk: 0.1 });
 * ```
 */
export function racing(optimizer: Optimizer, options: RacingOptions = {}): Optimizer {
  if (typeof optimizer?.step !== "function") throw new TypeError("racing() needs an optimizer, such as gepa()");
  const settings = checkSettings("racing()", shape, { standard: { block: 20, risk: 0.2 } }, options);
  return {
    name: `${optimizer.name}+racing`,
    settings: { racing: settings, optimizer: optimizer.settings },
    iterations: optimizer.iterations,
    step: (search) => optimizer.step({ ...search, calibrate: calibrator(search, settings) }),
    plan(sizes) {
      const { least, ...plan } = optimizer.plan(sizes);
      const spared = Math.max(0, sizes.calibration - settings.block);
      const evaluations = least.evaluations - Math.floor(least.evaluations / sizes.calibration) * spared;
      return { ...plan, least: { ...least, evaluations } };
    },
  };
}

/** One step's way to calibrate. The rival is the best so far, which may have been calibrated in this step. */
function calibrator(search: Search, { block, risk }: Required<RacingOptions>): Search["calibrate"] {
  const { history, metric } = search;
  const blocks = new BlockCalibrator(search);
  const hopeless = -normalQuantile(1 - risk);
  return async (candidate, among): Promise<Evaluation> => {
    const evaluations = blocks.calibrations;
    const best = history.best({ ...emptyProposal(0), evaluations }, metric, among);
    const rival = evaluations.find((run) => run.candidate === best) ?? history.calibrations.get(best);
    const earlier = history.calibrations.get(candidate.id);
    if (earlier?.status === "dropped") return earlier;
    if (earlier || !rival || candidate.id === history.chosen || among?.includes(best) === false) {
      return await blocks.run(candidate);
    }
    for (const mark of blocks.marks(block).slice(0, -1)) {
      const { lead, z } = blocks.leadOf(await blocks.run(candidate, mark), rival);
      if (lead <= TOLERANCE && z < hopeless) return blocks.drop(candidate.id);
    }
    return await blocks.run(candidate);
  };
}
