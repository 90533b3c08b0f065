// A gateway's token may stand in the path of a base URL, and any text in `extraBody` may be a key.
import { digest } from "../text/digest.ts";

/** The parts of a path that servers have in common. */
const PUBLIC = /^(|v\d{1,2}((alpha|beta)\d?)?|api|openai|compat|inference|engines|deployments|chat|completions)$/;

/** A shorter text is a setting or a placeholder, and may be part of any word. */
const SHORTEST = 8;

function veiled(text: string): string {
  return /^\[[0-9a-f]{12}\]$/.test(text) ? text : `[${digest(text).slice(0, 12)}]`;
}

/** An address with a digest in place of each part of its path that could be a secret. */
export function shownAddress(address: string, veil: (text: string) => string = veiled): string {
  return address.split("/").map((part, i) => i < 3 || PUBLIC.test(part) ? part : veil(part)).join("/");
}

/** Settings in which every endpoint's identity has digests for its possible secrets. Doing it twice changes nothing. */
export function concealed<T>(settings: T, veil: (text: string) => string = veiled): T {
  const texts = (_: string, value: unknown) => typeof value === "string" ? veil(value) : value;
  return JSON.parse(JSON.stringify(settings, (_, value) => {
    if (typeof value?.baseURL !== "string" || typeof value.model !== "string") return value;
    const extraBody = value.extraBody && JSON.parse(JSON.stringify(value.extraBody, texts));
    return { ...value, baseURL: shownAddress(value.baseURL, veil), extraBody };
  }));
}

/** Takes the possible secrets of these settings, and any others, out of a text such as a server's error. */
export function redactor(settings: unknown, others: readonly string[] = []): (text: string) => string {
  const found = [...others];
  concealed(settings, (text) => {
    found.push(text);
    return text;
  });
  const secrets = found.filter(({ length }) => length >= SHORTEST).sort((a, b) => b.length - a.length);
  return (text) => secrets.reduce((rest, secret) => rest.replaceAll(secret, veiled(secret)), text);
}
