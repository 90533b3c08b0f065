// Whether a prompt is in English, told from its commonest words.
import { wordsOf } from "./words.ts";

const setOf = (words: string) => new Set(words.split(/\s+/));

const ENGLISH = setOf(`the this that these and of to for from with without you your it its is are be each every only
  what which when or if by not one into at about`);

/** Common words of other languages that are written in plain Latin letters, and are not English words too. */
const OTHERS = setOf(`le la les un une des du ce cette ces et est pour dans sur avec vous que qui el los las una este
  esta del por para con segun es su um uma seu com na nao il lo gli di che della questo questa sono de die der das den dem ein
  eine einen einer und ist mit nur zu dieses diesen diese dieser sie het een en van dit deze voor och att som det og
  yang dan ini untuk dengan bir bu ve jest nie`);

/** How many of a text's words are plainly English, and how many plainly not. */
function tally(text: string): { english: number; foreign: number; all: number } {
  const words = wordsOf(text).map(({ word }) => word);
  return {
    english: words.filter((word) => ENGLISH.has(word)).length,
    foreign: words.filter((word) => OTHERS.has(word) || /(?![a-z])\p{L}/u.test(word)).length,
    all: words.length,
  };
}

/** Whether a text seems to be in another language than English. */
export function isForeign(text: string): boolean {
  const { english, foreign, all } = tally(text);
  return foreign > english && foreign >= all / 12;
}

/** Whether a rewrite has put such a text into English. Adding English to it is no translation. */
export function isTranslation(original: string, rewrite: string): boolean {
  const [before, after] = [original, rewrite].map(tally);
  return isForeign(original) && before.foreign > 1 && after.foreign < before.foreign / 2 &&
    after.english > after.foreign;
}
