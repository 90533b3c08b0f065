// The optimizers, and the function that they are built with.
export { bootstrapFewShot } from "../optimizers/bootstrap.ts";
export { defineOptimizer } from "../optimizers/define.ts";
export { flare } from "../optimizers/flare.ts";
export { gepa } from "../optimizers/gepa.ts";
export { gtbp } from "../optimizers/gtbp.ts";
export { jointSearch } from "../optimizers/joint.ts";
export { paretoSearch } from "../optimizers/pareto.ts";
export { bestPractices } from "../optimizers/practices.ts";
export { raceSearch } from "../optimizers/race.ts";
export { racing } from "../optimizers/racing.ts";
export { fewShot, zeroShot } from "../optimizers/shots.ts";
export { strategies } from "../optimizers/parts/strategies.ts";
export { syntheticRewrite } from "../optimizers/synthetic.ts";

export type { BootstrapSettings } from "../optimizers/bootstrap.ts";
export type { FlareOptions } from "../optimizers/flare.ts";
export type { GepaOptions, GepaSettings } from "../optimizers/gepa.ts";
export type { GepaBudget } from "../optimizers/gepa/budget.ts";
export type { MutationSettings } from "../optimizers/gepa/mutate.ts";
export type { GtbpOptions, GtbpSettings } from "../optimizers/gtbp.ts";
export type { Schedule } from "../optimizers/gtbp/schedule.ts";
export type { JointOptions } from "../optimizers/joint.ts";
export type { JointSettings } from "../optimizers/joint/settings.ts";
export type { ParetoOptions } from "../optimizers/pareto.ts";
export type { ChildrenSettings } from "../optimizers/parts/children.ts";
export type { Preset, PresetOption } from "../optimizers/parts/presets.ts";
export type {
  ChildOption,
  ChildSelector,
  SelectionContext,
  Strategy,
  StrategyName,
} from "../optimizers/parts/strategies.ts";
export type { RaceOptions } from "../optimizers/race.ts";
export type { RacingOptions } from "../optimizers/racing.ts";
export type { FewShotOptions } from "../optimizers/shots.ts";
export type { Trial } from "../optimizers/step.ts";
export type { SyntheticSettings } from "../optimizers/synthetic.ts";
export type { Evidence } from "../reflection/evidence.ts";
