import { NoValue } from "./work.ts";

/** The complex number (re + i·im) / over, with `over` positive. It is not kept in lowest terms, which costs more. */
export interface ComplexFraction {
  re: bigint;
  im: bigint;
  over: bigint;
  /** Whether it came through a root, a logarithm or the like, and so holds only about 100 digits. */
  rounded: boolean;
}

/** The most bits in any part of a value: about 39,000 digits, enough for 10000!. */
export const MAX_BITS = 2 ** 17;

const KEPT_BITS = 360;

/** What is this many times smaller than a rounded value is rounding error. The test is never against a fixed size. */
const NOISE = 10n ** 80n;

/** An exact fraction. */
export function fraction(re: bigint, over = 1n): ComplexFraction {
  return { re, im: 0n, over, rounded: false };
}

/** The value of a numeral such as "-1.5e3", or "0.1(6)" with a repeating part. */
export function decimal(numeral: string): ComplexFraction {
  const [, whole, places = "", cycle, exponent = "0"] =
    numeral.match(/^([-+]?\d+)(?:\.(\d*)(?:\((\d+)\))?)?(?:e([-+]?\d+))?$/i) ?? [];
  const shift = Number(exponent) - places.length;
  if (whole === undefined || Math.abs(shift) * Math.log2(10) > MAX_BITS) throw new NoValue();
  const digits = BigInt(whole + places);
  const scale = 10n ** BigInt(Math.abs(shift));
  const { re, over } = cycle
    ? fraction(BigInt(whole + places + cycle) - digits, 10n ** BigInt(cycle.length) - 1n)
    : fraction(digits);
  return shift < 0 ? fraction(re, over * scale) : fraction(re * scale, over);
}

/** The bits in the longest part, to the next multiple of four. */
export function size({ re, im, over }: ComplexFraction): number {
  return bits(abs(re) | abs(im) | over);
}

/** The whole number that a value is, if it is one. */
export function integer({ re, im, over, rounded }: ComplexFraction): bigint | undefined {
  return !rounded && im === 0n && re % over === 0n ? re / over : undefined;
}

export function isZero({ re, im }: ComplexFraction): boolean {
  return re === 0n && im === 0n;
}

/** Whether |a| < |b|. */
export function isSmaller(a: ComplexFraction, b: ComplexFraction): boolean {
  return (a.re ** 2n + a.im ** 2n) * b.over ** 2n < (b.re ** 2n + b.im ** 2n) * a.over ** 2n;
}

/** Whether `a` is no more than the rounding error of `b`. */
export function isNoise(a: ComplexFraction, b: ComplexFraction): boolean {
  return isSmaller({ ...a, re: a.re * NOISE, im: a.im * NOISE }, b);
}

export function negate(a: ComplexFraction): ComplexFraction {
  return { ...a, re: -a.re, im: -a.im };
}

export function add(a: ComplexFraction, b: ComplexFraction): ComplexFraction {
  const [p, q] = a.over === b.over ? [1n, 1n] : [b.over, a.over];
  const sum = { re: a.re * p + b.re * q, im: a.im * p + b.im * q, over: a.over * p, rounded: a.rounded || b.rounded };
  return sum.rounded && isNoise(sum, a) ? fraction(0n) : settle(sum);
}

export function subtract(a: ComplexFraction, b: ComplexFraction): ComplexFraction {
  return add(a, negate(b));
}

export function multiply(a: ComplexFraction, b: ComplexFraction): ComplexFraction {
  const re = a.re * b.re - a.im * b.im;
  const im = a.re * b.im + a.im * b.re;
  return settle({ re, im, over: a.over * b.over, rounded: a.rounded || b.rounded });
}

export function divide(a: ComplexFraction, b: ComplexFraction): ComplexFraction {
  if (isZero(b)) throw new NoValue();
  const { re, im, over } = b;
  return multiply(
    a,
    im === 0n
      ? { ...b, re: re < 0n ? -over : over, over: abs(re) }
      : { ...b, re: re * over, im: -im * over, over: re * re + im * im },
  );
}

/** Refuses what is too large, and clears rounding error, so that the floor of log₂ 8 is 3 and e^{iπ} is real. */
export function settle(value: ComplexFraction): ComplexFraction {
  if (size(value) > MAX_BITS) throw new NoValue();
  if (!value.rounded) return value;
  const { over } = value;
  const top = abs(value.re) + abs(value.im);
  const [re, im] = [value.re, value.im].map((part) => abs(part) * NOISE < top ? 0n : part);
  const nearest = (2n * re + (re < 0n ? -over : over)) / (2n * over);
  // Any long enough number is within rounding error of a whole one.
  if (im === 0n && abs(nearest) < 10n ** 40n && abs(re - nearest * over) * NOISE <= top) return fraction(nearest);
  const surplus = BigInt(Math.max(0, Math.min(bits(top), bits(over)) - KEPT_BITS));
  return { re: re >> surplus, im: im >> surplus, over: over >> surplus, rounded: true };
}

function abs(n: bigint): bigint {
  return n < 0n ? -n : n;
}

function bits(n: bigint): number {
  return 4 * n.toString(16).length;
}
