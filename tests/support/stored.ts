/**
 * Stored JSON, less what is rightly different when it is made anew. A mark of code has gained a second part. A verdict
 * has gained fields, counts the looks of other runs, allows for a rare collapse, and is worded to match.
 */
export function lasting(json: string): unknown {
  return JSON.parse(json, (key, value) => {
    if (key === "verdict") {
      const { candidate, passes, n, unscored, seed, best, gain, calibrationGain, adverse, beneficial } = value;
      return { candidate, passes, n, unscored, seed, best, gain, calibrationGain, adverse, beneficial };
    }
    // The distributions come from jStat, whose last digits are its own.
    if (["low", "high", "p", "holm"].includes(key) && typeof value === "number") return value.toFixed(8);
    return typeof value === "string" ? value.replace(/^([0-9a-f]{12})\.[0-9a-f]{6}$/, "$1") : value;
  });
}
