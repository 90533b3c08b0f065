const UNITS: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000 };

/** How long a refusal asks the client to wait, in milliseconds, wherever it says so. */
export function waitAsked(status: number, headers: Headers, message: string, retryDelay?: string): number | undefined {
  const after = headers.get("retry-after") ?? "";
  // Gemini rounds its field down to whole seconds, and has the exact time in its message.
  const inWords = message.match(/(?:try again|retry) (?:in|after) (\d[\d.hms]*(?: ?(?:seconds?|minutes?))?)/i)?.[1];
  const waits = [
    parseFloat(headers.get("retry-after-ms") ?? ""),
    Number(after || NaN) * 1000,
    Date.parse(after) - Date.now(),
    duration(inWords ?? ""),
    duration(retryDelay ?? ""),
    status === 429 ? untilReset(headers) : NaN,
  ];
  return waits.filter(Number.isFinite).map((ms) => Math.max(0, ms))[0];
}

/** Such as "6m0.5s", "250ms" or "20 seconds". */
function duration(text: string): number {
  const parts = [...text.matchAll(/(\d+(?:\.\d+)?) ?(ms|s|m|h)/g)];
  return parts.length > 0 ? parts.reduce((sum, [, amount, unit]) => sum + Number(amount) * UNITS[unit], 0) : NaN;
}

/** The time until each allowance that is used up has been renewed. */
function untilReset(headers: Headers): number {
  const isSpent = (name: string) => headers.get(name.replace("reset", "remaining")) === "0";
  const resets = [...headers].filter(([name]) => /ratelimit.*reset/.test(name) && isSpent(name));
  return Math.max(...resets.map(([, reset]) => timeUntil(reset)));
}

/** A reset is a duration, a date, a number of seconds, or a moment in seconds or milliseconds since 1970. */
function timeUntil(reset: string): number {
  const number = Number(reset);
  if (Number.isNaN(number)) return reset.includes(":") ? Date.parse(reset) - Date.now() : duration(reset);
  return number > 1e12 ? number - Date.now() : number * 1000 - (number > 1e9 ? Date.now() : 0);
}
