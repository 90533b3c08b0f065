import { words } from "./text.ts";

const PERSONAL = `
  i me my myself we our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
  it its itself they them their theirs themselves
`;

/** Pronouns in IFBench's wide sense, which takes in demonstratives, interrogatives and indefinites. */
export const PRONOUNS: ReadonlySet<string> = new Set(words(`
  ${PERSONAL} us mine this that these those who whom whose which what whoever whomever whichever whatever
  all any both each either neither none some anybody anyone anything everybody everyone everything
  nobody nothing somebody someone something
`));

/** NLTK's English stop words, less those with an apostrophe, which a run of word characters cannot hold. */
export const STOP_WORDS: ReadonlySet<string> = new Set(words(`
  ${PERSONAL} a about above after again against ain all am an and any are aren as at be because been before being
  below between both but by can couldn d did didn do does doesn doing don down during each few for from further had
  hadn has hasn have haven having here how if in into is isn just ll m ma mightn more most mustn needn no nor not now
  o of off on once only or other out over own re s same shan should shouldn so some such t than that the then there
  these this those through to too under until up ve very was wasn were weren what when where which while who whom why
  will with won wouldn y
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
