import { cost, elementary, exp, falling, floor, I, ln, modulus, ONE, PI, power } from "./functions.ts";
import type { Formula } from "./parse.ts";
import { add, type ComplexFraction, decimal, divide, fraction, integer, multiply, negate, subtract } from "./value.ts";
import { NoValue, type Spend } from "./work.ts";

/** Where and how a formula is evaluated. */
export interface EvaluationContext {
  variable(name: string): ComplexFraction;
  /** What a root of a negative number is: real where it can be, always the principal one, or without a value. */
  roots: "real" | "principal" | "refused";
  spend: Spend;
}

const E = exp(ONE);
const CONSTANTS = new Map(Object.entries({ Pi: PI, e: E, ExponentialE: E, i: I, ImaginaryUnit: I }));

const ARITHMETIC = new Map(Object.entries<(...operands: ComplexFraction[]) => ComplexFraction>({
  Negate: negate,
  Subtract: subtract,
  Divide: divide,
  Floor: floor,
  Ceil: (x) => negate(floor(negate(x))),
  Mod: (x, y) => subtract(x, multiply(y, floor(divide(x, y)))),
  Degrees: (x) => multiply(x, divide(PI, fraction(180n))),
}));

const FUNCTIONS = new Map(Object.entries<(x: ComplexFraction) => ComplexFraction>({
  Abs: modulus,
  Exp: exp,
  Sin: (x) => elementary("sin", x),
  Cos: (x) => elementary("cos", x),
  Tan: (x) => divide(elementary("sin", x), elementary("cos", x)),
  Cot: (x) => divide(elementary("cos", x), elementary("sin", x)),
  Sec: (x) => divide(ONE, elementary("cos", x)),
  Csc: (x) => divide(ONE, elementary("sin", x)),
  Arcsin: (x) => elementary("asin", x),
  Arccos: (x) => elementary("acos", x),
  Arctan: (x) => elementary("atan", x),
  Sinh: (x) => elementary("sinh", x),
  Cosh: (x) => elementary("cosh", x),
  Tanh: (x) => divide(elementary("sinh", x), elementary("cosh", x)),
}));

/**
 * The value of a formula. compute-engine's own evaluation cannot be stopped inside a power such as 9^{9^9}, even by
 * ending its thread, so the tree is walked here, where each step is bounded in size and paid for.
 */
export function evaluate(tree: Formula, context: EvaluationContext): ComplexFraction {
  const value = valueOf(tree, context);
  context.spend(cost(value));
  return value;
}

function valueOf(tree: Formula, context: EvaluationContext): ComplexFraction {
  if (typeof tree === "string") return symbol(tree, context);
  return Array.isArray(tree) ? operation(tree, context) : decimal(tree.num);
}

function symbol(name: string, context: EvaluationContext): ComplexFraction {
  if (/Infinity$|^NaN$|^Nothing$/.test(name)) throw new NoValue();
  return CONSTANTS.get(name) ?? context.variable(name);
}

function operation([head, ...operands]: [string, ...Formula[]], context: EvaluationContext): ComplexFraction {
  if (head === "Sum" || head === "Product") return series(head === "Sum", operands, context);
  const { spend } = context;
  const values = operands.map((operand) => evaluate(operand, context));
  const [x, y] = values;
  const paid = (value: ComplexFraction) => {
    spend(cost(value));
    return value;
  };
  if (x === undefined) throw new NoValue();
  if (head === "Add") return values.reduce((a, b) => paid(add(a, b)));
  if (head === "Multiply") return values.reduce((a, b) => paid(multiply(a, b)));
  if (head === "Max" || head === "Min") {
    return values.reduce((a, b) => (paid(subtract(a, b)).re > 0n) === (head === "Max") ? a : b);
  }
  const arithmetic = ARITHMETIC.get(head);
  const elementary = FUNCTIONS.get(head);
  if (arithmetic?.length === values.length) return arithmetic(...values);
  if (elementary && values.length === 1) {
    spend(1000);
    return elementary(x);
  }
  switch (`${head}/${values.length}`) {
    case "Power/2":
      return raise(x, y, context);
    case "Sqrt/1":
      return raise(x, fraction(1n, 2n), context);
    case "Root/2":
      return raise(x, divide(ONE, y), context);
    case "Ln/1":
      return logarithm(x, E, context);
    case "Lb/1":
      return logarithm(x, fraction(2n), context);
    case "Log/1":
    case "Log/2":
      return logarithm(x, y ?? fraction(10n), context);
    case "Factorial/1":
      return falling(x, natural(x), 1n, spend);
    case "Factorial2/1":
      return falling(x, (natural(x) + 1n) / 2n, 2n, spend);
    case "Binomial/2": {
      const k = natural(y);
      const rest = integer(subtract(x, y)) ?? -1n;
      const count = 0n <= rest && rest < k ? rest : k;
      return divide(falling(x, count, 1n, spend), falling(fraction(count), count, 1n, spend));
    }
  }
  throw new NoValue();
}

function raise(base: ComplexFraction, exponent: ComplexFraction, { roots, spend }: EvaluationContext): ComplexFraction {
  if (base.im === 0n && base.re < 0n && integer(exponent) === undefined) {
    if (roots === "refused") throw new NoValue();
    // For an odd q, the real value of (−a)^(p/q) is (−1)^p · a^(p/q).
    const p = roots === "real" && exponent.over % 2n === 1n && !exponent.rounded && exponent.im === 0n && exponent.re;
    if (p) return multiply(fraction(p % 2n ? -1n : 1n), power(negate(base), exponent, spend));
  }
  return power(base, exponent, spend);
}

function logarithm(x: ComplexFraction, base: ComplexFraction, { roots, spend }: EvaluationContext): ComplexFraction {
  if (roots === "refused" && x.re < 0n) throw new NoValue();
  spend(2000);
  return divide(ln(x), ln(base));
}

function series(isSum: boolean, [term, range, ...more]: Formula[], context: EvaluationContext): ComplexFraction {
  const [, index, ...ends] = Array.isArray(range) ? range : [];
  const [from, to] = ends.map((end) => integer(evaluate(end, context)));
  if (from === undefined || to === undefined || ends.length + more.length > 2) throw new NoValue();
  let total = fraction(isSum ? 0n : 1n);
  for (let k = from; k <= to; k++) {
    total = (isSum ? add : multiply)(
      total,
      evaluate(replaced(term, index!, { num: String(k) }, context.spend), context),
    );
    context.spend(cost(total));
  }
  return total;
}

/** The index is put into the term, and not looked up, because it may be called i. */
function replaced(tree: Formula, name: Formula, by: Formula, spend: Spend): Formula {
  spend(1);
  if (!Array.isArray(tree)) return tree === name ? by : tree;
  const [head, ...operands] = tree;
  return [head, ...operands.map((operand) => replaced(operand, name, by, spend))];
}

function natural(value: ComplexFraction): bigint {
  const n = integer(value);
  if (n === undefined || n < 0n) throw new NoValue();
  return n;
}
