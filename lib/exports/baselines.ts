export { gepa } from "../search/gepa.ts";
export { fewShot, zeroShot } from "../search/shots.ts";
