// A model that is held to no schema writes LaTeX and line breaks into a JSON string as they are.

/** LaTeX commands that JSON would read as a line break, a return or a tab, and then some letters. */
const COMMANDS = [
  "n(?:abla|e|eg|eq|geq|i|leq|mid|ot|otin|u|ewline)",
  "r(?:angle|ceil|floor|ho|ight|ightarrow|m|vert)",
  "t(?:an|anh|au|ext|extbf|extit|extrm|frac|herefore|heta|ilde|imes|o|op|riangle)",
].join("|");

/** The escapes that are meant as JSON's, and then any other backslash. No reply means a backspace or a form feed. */
const ESCAPE = RegExp(String.raw`(\\(?:["\\/]|u[0-9a-fA-F]{4}|(?!(?:${COMMANDS})(?![a-zA-Z]))[nrt]))|\\`, "g");

/** The same JSON, with each such backslash and line break escaped. What is escaped already stays as it is. */
export function mended(json: string): string {
  return json.replace(/"(?:[^"\\]|\\[^])*"/g, (text) => {
    const escaped = text.replace(ESCAPE, (_, meant) => meant ?? "\\\\");
    return escaped.replace(/[\n\r\t]/g, (blank) => JSON.stringify(blank).slice(1, -1));
  });
}
