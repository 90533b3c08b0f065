import { BigDecimal } from "@cortex-js/compute-engine";
import {
  add,
  type ComplexFraction,
  decimal,
  divide,
  fraction,
  integer,
  isNoise,
  isSmaller,
  isZero,
  MAX_BITS,
  multiply,
  settle,
  size,
  subtract,
} from "./value.ts";
import { NoValue, type Spend } from "./work.ts";

type Elementary = "exp" | "ln" | "sin" | "cos" | "asin" | "acos" | "atan" | "sinh" | "cosh";

/** From these sizes on, a function takes too long. */
const ARGUMENT_LIMITS: Partial<Record<Elementary, bigint>> = {
  exp: 20_000n,
  sinh: 20_000n,
  cosh: 20_000n,
  sin: 10n ** 15n,
  cos: 10n ** 15n,
};

export const ONE: ComplexFraction = fraction(1n);
export const I: ComplexFraction = { ...fraction(0n), im: 1n };
export const PI: ComplexFraction = multiply(fraction(4n), elementary("atan", ONE));

/** One of compute-engine's functions of a real number, to 100 digits, on an argument that it can do quickly. */
export function elementary(name: Elementary, x: ComplexFraction): ComplexFraction {
  const limit = ARGUMENT_LIMITS[name];
  if (x.im !== 0n || size(x) > MAX_BITS / 4 || limit && !isSmaller(x, fraction(limit))) throw new NoValue();
  // The precision is global, and a user may have compute-engine at work too.
  const { precision } = BigDecimal;
  BigDecimal.precision = 100;
  try {
    const result = { ...decimal(new BigDecimal(x.re).div(new BigDecimal(x.over))[name]().toString()), rounded: true };
    return /^(sin|cos)$/.test(name) && isNoise(result, x) ? fraction(0n) : settle(result);
  } finally {
    BigDecimal.precision = precision;
  }
}

export function exp(z: ComplexFraction): ComplexFraction {
  const length = elementary("exp", { ...z, im: 0n });
  const angle = { ...z, re: z.im, im: 0n };
  if (z.im === 0n) return length;
  return multiply(length, add(elementary("cos", angle), multiply(I, elementary("sin", angle))));
}

/** The principal logarithm. */
export function ln(z: ComplexFraction): ComplexFraction {
  if (z.im === 0n && z.re >= 0n) return elementary("ln", z);
  const length = modulus(z);
  const x = { ...z, im: 0n };
  const y = { ...z, re: z.im, im: 0n };
  const angle = z.im === 0n ? PI : multiply(fraction(2n), elementary("atan", divide(y, add(length, x))));
  return add(elementary("ln", length), multiply(I, angle));
}

export function modulus(z: ComplexFraction): ComplexFraction {
  if (z.im === 0n) return { ...z, re: z.re < 0n ? -z.re : z.re };
  return exp(divide(ln(multiply(z, { ...z, im: -z.im })), fraction(2n)));
}

/** The principal power. */
export function power(base: ComplexFraction, exponent: ComplexFraction, spend: Spend): ComplexFraction {
  const n = integer(exponent);
  if (n === undefined) {
    spend(2000);
    return isZero(base) && exponent.re > 0n ? base : exp(multiply(exponent, ln(base)));
  }
  if (n < 0n) return divide(ONE, power(base, fraction(-n), spend));
  // By squaring, so that a power that is too large is refused as soon as it passes the limit.
  let result = ONE;
  for (const bit of n.toString(2)) {
    result = multiply(result, result);
    if (bit === "1") result = multiply(result, base);
    spend(cost(result));
  }
  return result;
}

/** The product top · (top − step) · (top − 2·step) ⋯ of `count` factors. */
export function falling(top: ComplexFraction, count: bigint, step: bigint, spend: Spend): ComplexFraction {
  let product = ONE;
  for (let i = 0n; i < count; i++) {
    product = multiply(product, subtract(top, fraction(i * step)));
    spend(product.rounded || product.over > 1n ? cost(product) : 5 + size(product) / 1000);
  }
  return product;
}

export function floor({ re, im, over }: ComplexFraction): ComplexFraction {
  if (im !== 0n) throw new NoValue();
  return fraction(re / over - (re % over < 0n ? 1n : 0n));
}

/** The work of one arithmetic step on a value. */
export function cost(value: ComplexFraction): number {
  return (value.rounded ? 20 : 5) + size(value) / (value.rounded || value.over > 1n ? 10 : 100);
}
