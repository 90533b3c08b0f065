export { bootstrapFewShot } from "../search/bootstrap.ts";
export { gepa } from "../search/gepa.ts";
export { bestPractices } from "../search/practices.ts";
export { fewShot, zeroShot } from "../search/shots.ts";
export { syntheticRewrite } from "../search/synthetic.ts";
