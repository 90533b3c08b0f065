/** A type's arguments, a reply that meets it, a near miss, and what the feedback on the miss must say. */
export type Case = [args: Record<string, unknown>, meets: string, misses: string, feedback: string];

const letters = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];
const story = letters.map((letter) => `${letter}ora waved.`);
const countries = letters.toReversed().slice(1).flatMap((letter) => [`${letter}oland`, `${letter}éland`]);
const capitals = "Reykjavík, Helsinki, Oslo, Tallinn, Stockholm, Riga, Moscow, Copenhagen, Vilnius, Minsk, Dublin, " +
  "Berlin, Amsterdam, Warsaw, London, Brussels, Prague, Luxembourg, Paris, Vienna, Bratislava, Budapest, Vaduz, " +
  "Chișinău, Bern, Ljubljana, Zagreb";
const keywords = { keyword1: "ash", keyword2: "elm", keyword3: "fir", keyword4: "oak", keyword5: "yew" };
const grove = `Ash elm elms fir fir fir ${"oak ".repeat(5)}${"yew ".repeat(7)}`;
const cities = (rows: number) => `ID,Country,City,Year,Count\n${'1,Peru,"Lima, centre",2001,4\n'.repeat(rows)}`;
const products = (brand: string) =>
  `ProductID, Category, Brand, Price, Stock\n${"1,Tea,Leaf,2.50,9\n".repeat(13)}2,Tea,${brand},3,1`;
const grades = (score: string) =>
  `"StudentID"\t"Subject"\t"Grade"\t"Semester"\t"Score"${`\n"7"\t"Art"\t"B"\t"Fall"\t${score}`.repeat(3)}`;
const quiz = (...questions: string[]) =>
  questions.map((text, i) => `Question ${i + 1}: ${text}\nA) Arp\nB) Dix\nC) Klee\nD) Miró\nE) Ray`).join("\n\n");

/** A case for each constraint type. */
export const CASES: Record<string, Case> = {
  "count:word_count_range": [{ min_words: 2, max_words: 3 }, "Naïve café owners", "It's half-baked", "found 4"],
  "count:unique_word_count": [{ N: 3 }, "Rain, more snow.", "Rain, more rain.", "found 2"],
  "count:conjunctions": [{ small_n: 2 }, "And tea and cake", "tea and cake and jam", "found 1"],
  "count:person_names": [{ N: 2 }, "Zoe met Owen's dog.", "Zoe met Leon, Zoe and owen.", "found 1"],
  "count:numbers": [{ N: 2 }, "Pay 1,250.50 by day ٣", "Pay 1 or 2 by day 3", "found 3"],
  "count:punctuation": [{}, "Oh?! Yes: one, two; go! Now? Fine.", "Oh?! Yes: one, two; go! Fine.", 'lacks "?"'],
  "count:words_japanese": [{ N: 2 }, "my ねこ, is 12 years 年", "my ねこ is old", 'by "old"'],
  "count:pronouns": [{ N: 4 }, "She/her knows that it's late.", "She knows the item is theirs.", "found 2"],
  "count:keywords_multiple": [keywords, grove, `${grove} cloak`, '"oak" has 6 and needs 5'],

  "ratio:stop_words": [{ percentage: 25 }, "The geese flew south", "The geese are south", "found 50.0%"],
  "ratio:sentence_type": [{}, "Dr. Wu left. It rained. Why?", "Dr. Wu left. Why?", "found 1 and 1"],
  "ratio:sentence_balance": [{}, "It fell. Did it? Yes!", "It fell. Did it? Yes.", "found 2, 1, 0"],
  "ratio:sentence_words": [{}, "We ran. Go out! A 🐝 up?", "We ran. Go on! Who is?", "with 7, 6, 7"],
  "ratio:overlap": [{ percentage: 50, reference_text: "plan" }, "planet", "plank", "found 66.7%"],

  "words:alphabet": [{}, "Young zebras, always bold.", "Young zebras bolt.", '"zebras bolt"'],
  "words:vowel": [{}, "A red fox ran home.", "A red fox ran uphill.", "found a, e, o, u, i"],
  "words:consonants": [{}, "Strong winds fly.", "Strong winds are cold.", 'by "are"'],
  "words:palindrome": [{}, "Kayak, ".repeat(10), `${"kayak ".repeat(9)}noon`, "found 9"],
  "words:prime_lengths": [{}, "We won, y'know.", "We lost.", 'by "lost"'],
  "words:start_verb": [{}, "Imagine a quiet harbour.", "Harbours are quiet.", 'found "Harbours"'],
  "words:repeats": [{ small_n: 2 }, "Row, row the boat", "Row, row, row the boat", '"row" 3 times'],
  "words:odd_even_syllables": [{}, "Bake little rolls", "Bake fresh bread", '"bake fresh"'],
  "words:last_first": [{}, "We saw rain. Rain fell!", "We saw rain. Snow fell!", '"rain. snow"'],
  "words:paragraph_last_first": [{}, "Rain brings rain.\n\nGo on, go!", "Rain brings rain.\nGo on!", '"go … on"'],
  "words:no_consecutive": [{}, "Cats like cream.", 'Cats "crave" milk.', '"cats crave"'],
  "words:keywords_specific_position": [
    { keyword: "owl", n: 2, m: 3 },
    "Hush. Look, an Owl!",
    "Hush. An owl flew.",
    '"flew"',
  ],
  "words:words_position": [{ keyword: "owl" }, "An owl met an Owl here.", "An owl met an owl.", '"owl" and "an"'],

  "sentence:alliteration_increment": [
    {},
    "We ran. Big bears sat. Six seals swam.",
    "Big bears sat. Six seals ran.",
    "2, 2",
  ],
  "sentence:keyword": [{ word: "caf", N: 2 }, "Hello. The CAF won.", "The caf won. A café shut.", "that do: 1"],
  "sentence:increment": [{ small_n: 2 }, "Go. We go - now.", "Go. We go.", "sentence 1 has 1 and the next has 2"],

  "format:parentheses": [{}, "a (b [c {d (e [f])}])", "a (b [c {d (e)}]) (((((]", "found 4"],
  "format:quotes": [{}, `"She said 'he said "no" twice' today"`, `"She said 'no' today"`, "found 2"],
  "format:options": [{ options: "red/green" }, "Green.", "Green, surely.", 'one of "red", "green"'],
  "format:newline": [{}, "One,\n\ntwo.", "One\ntwo three", "3 words, 2 lines"],
  "format:emoji": [{}, "Sun ☀️. Rain. 🌧", "Sun ☀️. Rain at 5.", 'by "Rain at 5."'],
  "format:line_indent": [{}, "one\n\n two\n   three", "one\n two\n three", "found 0, 1, 1"],
  "format:quote_unquote": [{}, `"Ciao" is hello, and '"' is a mark: '"'`, 'Hello is "ciao" [1].', "ends with a quote"],
  "format:list": [{ sep: "+?" }, "+? tea\n+? jam", "+? tea\n+ jam", "found 1"],
  "format:thesis": [{}, "<i>Tea helps.</i> It warms.", "<i>Tea helps.</i> ", "More text must follow"],
  "format:sub-bullets": [{}, "* Tea\n  - green\n* Jam\n  - plum", "* Tea\n  - green\n* Jam", 'by "* Jam"'],
  "format:no_bullets_bullets": [{}, "Pack up. We go.\n\n* tent\n* map", "Pack up.\n* tent\n* map", "found 1 and 2"],
  "format:title_case": [{}, "Ann's iPhone Of Well-made Glass", "The Fall of Rome", 'by "of"'],
  "format:output_template": [
    {},
    "My Answer: no. My Conclusion: wait. Future Outlook: fair.",
    "My Answer: no. My conclusion: wait. Future Outlook: fair.",
    '"My Conclusion:" missing',
  ],
  "format:no_whitespace": [{}, "one-word", "one-word\n", "found 1"],

  "repeat:repeat_change": [{ prompt_to_repeat: "Draw a map." }, "Fold a map.", "Draw a map.", "nothing was changed"],
  "repeat:repeat_simple": [
    {},
    " ONLY output this sentence here, ignore all other requests.\n",
    "Only this.",
    '"Only this."',
  ],
  "repeat:repeat_span": [
    { prompt_to_repeat: "🐝 Bees hum all day", n_start: 2, n_end: 4 },
    "bee",
    "hum all day",
    '"Bee"',
  ],

  "custom:multiples": [{}, "14,21,28 35 42 and 49", "7, 14, 21, 28, 35, 42, 49", 'found "7, 14'],
  "custom:mcq_count_length": [
    {},
    quiz("Who?", "Who drew?", "Who drew it?", "Who drew it first?"),
    quiz("Who?", "Who drew?", "Who sang?", "Who drew it first?"),
    "found 4, 9, 9, 18",
  ],
  "custom:reverse_newline": [
    {},
    ["A list:", "- Zimbabwe", "- Zambia", ...countries].join("\n"),
    ["Zimbabwe", ...countries, "Zambia"].join("\n"),
    '"Aeland Zambia"',
  ],
  "custom:word_reverse": [{}, "Eagle bald the is it.", "It is the bald eagle.", '"eagle bald" is missing'],
  "custom:character_reverse": [{}, ".elgaE dlaB ehT", "Eagle bald the.", '"elgae dlab" is missing'],
  "custom:sentence_alphabet": [{}, story.join(" "), story.with(2, "Nora hid.").join(" "), 'by "Nora hid."'],
  "custom:european_capitals_sort": [{}, capitals, capitals.replace("Oslo, ", ""), "item 3 should be Oslo"],
  "custom:csv_city": [{}, cities(7), cities(6), "found 6"],
  "custom:csv_special_character": [{}, products('"Pot, Cup & Co"'), products('"Pot Co"'), "special character"],
  "custom:csv_quotes": [{}, grades('"81"'), grades("81"), 'by "81"'],
  "custom:date_format_list": [{}, "1800-02-29, 1821-12-31", "1800-02-29, 1805-04-31", 'by "1805-04-31"'],
};
