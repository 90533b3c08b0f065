import { seeded } from "../../lib/statistics/random.ts";

const VARIANTS = [
  (text: string) => text,
  (text: string) => `Hello, ${text}. Thanks!`,
  (text: string) => text.replace(/(?<=^\S+ \S+ \S+ )(\w)(\w)/, "$2$1x"),
  (text: string) => `Re: ${text.toUpperCase()}`,
];

/** Tickets of ten words, each in `size` forms: with a greeting, with a slip, and sent again. An id is "family-form". */
export function families(count: number, size: number, seed = 0) {
  const random = seeded("families", seed);
  return Array.from({ length: count }, (_, family) => {
    const text = Array.from({ length: 10 }, () => `w${Math.floor(300 * random())}`).join(" ");
    return VARIANTS.slice(0, size).map((vary, form) => ({
      id: `${family}-${form}`,
      input: vary(text),
      target: `${family % 2 ? "yes" : "no"}`,
    }));
  }).flat();
}

export const familyOf = ({ id }: { id: string }) => id.split("-")[0];
