/**
 * A small model may copy the words that hold the place of its text in the form of a reply. This is the text without
 * them, where they are its first line or come before a colon. `pattern` is the source of a regular expression.
 */
export function withoutEcho(text: string, pattern: string): string {
  return text.replace(new RegExp(`^${pattern}(?::|\\.?[ \\t\\r]*(?:\\n|$))\\s*`, "i"), "");
}

/** Whether a text is those words and nothing else. By default they are an ellipsis, as in a form of JSON. */
export function isEcho(text: string, pattern: string = String.raw`(?:…|\.{3})`): boolean {
  return text.trim() !== "" && withoutEcho(text.trim(), pattern) === "";
}

/** Why such a text is refused. */
export const ECHOED = "It only repeats the form.";
