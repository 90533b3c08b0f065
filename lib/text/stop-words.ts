/** The personal pronouns that NLTK counts as stop words. */
export const PERSONAL = `
  i me my myself we our ours ourselves you your yours yourself yourselves he him his himself she her hers herself
  it its itself they them their theirs themselves
`;

/** NLTK's English stop words, less those with an apostrophe, which a run of word characters cannot hold. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `
  ${PERSONAL} a about above after again against ain all am an and any are aren as at be because been before being
  below between both but by can couldn d did didn do does doesn doing don down during each few for from further had
  hadn has hasn have haven having here how if in into is isn just ll m ma mightn more most mustn needn no nor not now
  o of off on once only or other out over own re s same shan should shouldn so some such t than that the then there
  these this those through to too under until up ve very was wasn were weren what when where which while who whom why
  will with won wouldn y
`.trim().split(/\s+/),
);
