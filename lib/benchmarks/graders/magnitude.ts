import { z } from "zod";
import { finalAnswer } from "../../metrics/answers.ts";
import { isSuccess, type Metric } from "../../metrics/metric.ts";
import { shapedTarget } from "../../metrics/target.ts";

const NUMBER = new RegExp(
  String.raw`(?<![\p{L}\d.^*])(?:10\s*(?:\^|\*\*)\s*[{(]?(?<bare>[-+]?\d+)|` +
    String.raw`(?<digits>-?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?)(?:/(?<divisor>\d+(?:,\d{3})*))?` +
    String.raw`(?:\s*(?:[x×*·]|\\times|\\cdot)\s*10\s*(?:\^|\*\*)\s*[{(]?(?<power>[-+]?\d+))?` +
    String.raw`(?:\s*(?<word>thousand|million|billion|trillion)\b)?)`,
  "iu",
);

const POWERS: Record<string, number> = { thousand: 3, million: 6, billion: 9, trillion: 12 };

/** The first number in a text, such as 1,200, 3e-4, 1/8, 2 × 10^6 or 5 million, and what follows it. */
export function readQuantity(text: string): { value: number; unit: string } | undefined {
  const plain = text.replaceAll("−", "-");
  const match = NUMBER.exec(plain);
  if (!match) return undefined;
  const { bare, digits = "1", divisor = "1", power = bare ?? "0", word = "" } = match.groups!;
  const [top, bottom] = [digits, divisor].map((part) => Number(part.replaceAll(",", "")));
  const value = top / bottom * 10 ** (Number(power) + (POWERS[word.toLowerCase()] ?? 0));
  return { value, unit: plain.slice(match.index + match[0].length).trim() };
}

/** The score of the Fermi problems: 1 for the target, and a third less for each factor of ten away from it. */
export function orderOfMagnitude(): Metric {
  return {
    name: "order of magnitude",
    settings: {},
    score(output, example) {
      const right = shapedTarget(example, z.coerce.number().positive(), "a positive number");
      const given = readQuantity(finalAnswer(output))?.value;
      const truth = `The right answer is ${right}.`;
      if (!(given && given > 0)) return { score: 0, feedback: `The reply gave no positive number. ${truth}` };
      const orders = Math.log10(given) - Math.log10(right);
      const score = Math.max(0, 1 - Math.abs(orders) / 3);
      const fault = `${given} is too ${orders > 0 ? "high" : "low"} by ${Math.abs(orders).toFixed(2)} powers of ten.`;
      return { score, feedback: isSuccess({ score }) ? "Right." : `${fault} ${truth}` };
    },
  };
}
