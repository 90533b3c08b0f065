// The charts and views that users are given.
export { costChart } from "../charts/costs.ts";
export { curveChart } from "../charts/curve.ts";
export { explore } from "../explorer/explore.ts";
export { gainChart, heatmapChart, transferChart } from "../charts/gains.ts";
export { lengthChart } from "../charts/length.ts";
export { exportRun } from "../display/report.ts";
export { provenance } from "../display/study.ts";

export type { Caption } from "../charts/caption.ts";
export type { Figure } from "../charts/figure.ts";
