import { LATEX_DICTIONARY, LatexSyntax } from "@cortex-js/compute-engine/latex-syntax";
import { LONGEST_ANSWER } from "./latex.ts";
import { allowance, Exhausted, type Spend } from "./work.ts";

/** A formula as MathJSON: a number, a symbol, or an operator and its operands. */
export type Formula = { num: string } | string | [string, ...Formula[]];

let spendOnParse: Spend;

// The parser backtracks, for ever on a row of bars, and takes no limit. So each text opens with a command of ours,
// which is handed the parser and from then on counts its looks at a token.
const syntax = new LatexSyntax({
  dictionary: [
    ...LATEX_DICTIONARY,
    {
      kind: "expression",
      latexTrigger: "\\counted",
      parse(parser: { parseExpression(): unknown }) {
        const peek = () => {
          spendOnParse(5);
          return Reflect.get(Object.getPrototypeOf(parser), "peek", parser);
        };
        Object.defineProperty(parser, "peek", { get: peek });
        return parser.parseExpression();
      },
    } as typeof LATEX_DICTIONARY[number],
  ],
});

/** The tree of a formula, or nothing if it is too long, too tangled or not a formula. Plain `sqrt(2)` is read too. */
export function parse(latex: string, spend: Spend): Formula | undefined {
  if (latex.length > LONGEST_ANSWER) return undefined;
  const own = allowance(500_000);
  spendOnParse = (units) => {
    own(units);
    spend(units);
  };
  spend(100 + latex.length);
  // The parser takes \sin^{-1} for a reciprocal.
  const source = latex.replace(/\\(sin|cos|tan) ?\^ ?\{ ?-1 ?\}/g, "\\arc$1 ");
  try {
    return simplified(syntax.parse(`\\counted ${source}`, { strict: false }));
  } catch (error) {
    if (error instanceof Exhausted) spend(0); // Throws again if it was the whole answer's allowance.
    return undefined; // Whatever stops the parser, its stack included, the text is no formula that we can read.
  }
}

/** One spelling for each number and each variable, and no brackets that only group. */
function simplified(json: unknown): Formula {
  if (typeof json === "string") return json;
  if (typeof json === "number") return { num: String(json) };
  if (!Array.isArray(json)) {
    const { num, str, fn } = json as { num?: string; str?: string; fn?: unknown };
    if (num !== undefined) return { num };
    return str !== undefined ? `'${str}'` : simplified(fn);
  }
  const [head, ...rest] = json;
  if (head === "Error" || typeof head !== "string") throw new SyntaxError("Not a formula");
  if (head === "Subscript") return rest.map(label).join("_");
  if (head === "Prime") return `${rest.map(label).join("_")}_prime`;
  const operands = rest.map(simplified);
  // Letters that compute-engine reads as operators, and an answer means as variables.
  if (head === "N" || head === "D") {
    return operands.length === 1 ? ["Multiply", head, operands[0]] : [head, ...operands];
  }
  if (head === "Transpose") return ["Power", operands[0], "T"];
  // 2(1/2) is a product, and only without its brackets a mixed number.
  if (head === "InvisibleOperator" && !isMixedNumber(rest)) return ["Multiply", ...operands];
  if (head === "InvisibleOperator") return ["Add", ...operands];
  if ((head === "Delimiter" || head === "List") && operands.length === 1) return operands[0];
  // The arguments in f(x, y) act as one more variable, so that such a term has a value.
  const names = head === "Delimiter" && Array.isArray(operands[0]) && operands[0].every((x) => typeof x === "string");
  return names ? JSON.stringify(operands) : [head, ...operands];
}

function isMixedNumber([whole, part, ...more]: unknown[]): boolean {
  return more.length === 0 && Array.isArray(part) && part[0] === "Divide" &&
    [whole, part[1], part[2]].every(Number.isInteger) && 0 < part[1] && part[1] < part[2];
}

/** A subscript is part of a name, so it need not be a formula. */
function label(json: unknown): string {
  if (typeof json !== "object") return String(json);
  return JSON.stringify(json, (key, value) => key === "sourceOffsets" ? undefined : value);
}
