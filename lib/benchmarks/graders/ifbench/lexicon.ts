import { PERSONAL } from "../../../text/stop-words.ts";
import { words } from "./text.ts";

/** Pronouns in IFBench's wide sense, which takes in demonstratives, interrogatives and indefinites. */
export const PRONOUNS: ReadonlySet<string> = new Set(words(`
  ${PERSONAL} us mine this that these those who whom whose which what whoever whomever whichever whatever
  all any both each either neither none some anybody anyone anything everybody everyone everything
  nobody nothing somebody someone something
`));

/** The coordinating conjunctions. */
export const CONJUNCTIONS: readonly string[] = words("and but for nor or so yet");

/** The names that `count:person_names` offers. */
export const NAMES: readonly string[] = words(`
  Abigail Alexander Amelia Andrew Aria Audrey Ava Benjamin Charlotte Chloe Christopher Claire Daniel David Elijah Ella
  Emma Ethan Gabriel Grace Hannah Harper Isabella Jackson Jacob Jonathan Joseph Layla Leo Liam Lily Lucas Mason Matthew
  Mia Nathan Nicholas Noah Nora Olivia Owen Penelope Ryan Samuel Scarlett Sophia Stella Thomas Victoria Zoe
`);

/** The European capitals beyond 45° north, from north to south, as IFBench has them. */
export const CAPITALS: readonly string[] = words(`
  Reykjavik Helsinki Oslo Tallinn Stockholm Riga Moscow Copenhagen Vilnius Minsk Dublin Berlin Amsterdam Warsaw London
  Brussels Prague Luxembourg Paris Vienna Bratislava Budapest Vaduz Chisinau Bern Ljubljana Zagreb
`);
