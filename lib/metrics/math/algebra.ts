import { seeded } from "../../statistics/random.ts";
import { evaluate, type EvaluationContext } from "./evaluate.ts";
import { cost, modulus } from "./functions.ts";
import { type Formula, parse } from "./parse.ts";
import {
  type ComplexFraction,
  decimal,
  divide,
  fraction,
  integer,
  isSmaller,
  isZero,
  multiply,
  subtract,
} from "./value.ts";
import { allowance, Exhausted, NoValue } from "./work.ts";

/** How far apart two formulas may be. With no margin they must be equal. */
export interface Margin {
  /** For two constants, as a share of the second. */
  relative?: number;
  /** For two constants. */
  absolute?: number;
  /** For the constant by which two formulas with variables differ. */
  offset?: number;
}

/** Questions about formulas in LaTeX. What cannot be read or worked out equals only its own tree. */
export interface Algebra {
  equal(a: string, b: string, margin?: Margin): boolean;
  /** What kind of constant a / b is, if it is one and not zero. `whole` also holds when b / a is whole. */
  ratio(a: string, b: string): { positive: boolean; whole: boolean } | undefined;
  tree(latex: string): Formula | undefined;
  /** Counts the work of a step on these texts. */
  read(...texts: string[]): void;
}

const WORK = 2_000_000;
const POINTS = 16;
const ENOUGH_POINTS = 3;

/** Whether `question` holds, or nothing if it takes more work than one answer is allowed. */
export function decide(roots: "real" | "principal", question: (algebra: Algebra) => boolean): boolean | undefined {
  const spend = allowance(WORK);
  const trees = new Map<string, Formula | undefined>();

  function tree(latex: string): Formula | undefined {
    if (!trees.has(latex)) trees.set(latex, parse(latex, spend));
    return trees.get(latex);
  }

  /** Whether `test` holds wherever both formulas have values. Two that agree at random points are the same. */
  function everywhere(
    a: string,
    b: string,
    test: (x: ComplexFraction, y: ComplexFraction, constant: boolean) => boolean,
  ): boolean {
    const first = tree(a);
    const second = tree(b);
    if (first === undefined || second === undefined) return false;
    const counting = /"(Floor|Ceil|Mod|Factorial2?|Binomial|Sum|Product)"|"Power",\["Negate",\{/
      .test(JSON.stringify([first, second]));
    let passed = 0;
    for (let i = 0; i < POINTS; i++) {
      let constant = true;
      // √(ab) is √a·√b as school algebra means it, so negative variables count only where all stays real.
      const signed = i % 2 === 1;
      const variable = (name: string) => {
        spend(50);
        constant = false;
        return sampled(name, i, signed, counting);
      };
      const point: EvaluationContext = { variable, roots: signed ? "refused" : roots, spend };
      try {
        const x = evaluate(first, point);
        const y = evaluate(second, point);
        spend(5 * (cost(x) + cost(y)));
        if (!test(x, y, constant)) return false;
        if (constant) return true;
        passed++;
      } catch (error) {
        if (!(error instanceof NoValue)) throw error;
        if (constant && !signed) return false;
      }
    }
    return passed >= ENOUGH_POINTS;
  }

  function equal(a: string, b: string, { relative = 0, absolute = 0, offset = 0 }: Margin = {}): boolean {
    if (tree(a) !== undefined && JSON.stringify(tree(a)) === JSON.stringify(tree(b))) return true;
    let first: ComplexFraction | undefined;
    return everywhere(a, b, (x, y, constant) => {
      const gap = subtract(x, y);
      const within = (limit: ComplexFraction) => !isSmaller(limit, gap);
      if (constant) return within(decimal(`${absolute}`)) || within(multiply(modulus(y), decimal(`${relative}`)));
      if (!within(decimal(`${offset}`))) return false;
      first ??= gap;
      return isZero(subtract(first, gap));
    });
  }

  function ratio(a: string, b: string): ReturnType<Algebra["ratio"]> {
    let first: ComplexFraction | undefined;
    const steady = everywhere(a, b, (x, y, constant) => {
      const quotient = divide(x, y);
      if (constant || isZero(quotient)) return false;
      first ??= quotient;
      return isZero(subtract(first, quotient));
    });
    if (!steady || !first) return undefined;
    const whole = [first, divide(fraction(1n), first)].some((value) => integer(value) !== undefined);
    return { positive: first.im === 0n && first.re > 0n, whole };
  }

  try {
    return question({ equal, ratio, tree, read: (...texts) => spend(50 + texts.join("").length) });
  } catch (error) {
    if (error instanceof Exhausted) return undefined;
    throw error;
  }
}

/** A variable's value at a point. Beside floors, factorials and sums, all but x, y, z and t are whole numbers. */
function sampled(name: string, point: number, signed: boolean, counting: boolean): ComplexFraction {
  const random = seeded("variable", name, point);
  const share = random();
  const sign = signed && random() < 0.6 ? -1n : 1n;
  if (counting && !/^[xyzt]$/.test(name)) return fraction(BigInt(1 + Math.floor(share * (point < 8 ? 12 : 60))));
  const reach = [1, 3, 10, 200][Math.floor(point * 4 / POINTS)];
  const prime = 10_007;
  return fraction(sign * BigInt(1 + Math.floor(share * reach * prime)), BigInt(prime));
}
