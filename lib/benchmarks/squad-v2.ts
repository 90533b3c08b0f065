import { z } from "zod";
import { squadForm } from "../metrics/forms.ts";
import type { Loader } from "./benchmark.ts";
import { questionAnswering } from "./questions.ts";

const source = { url: "https://rajpurkar.github.io/SQuAD-explorer/dataset/dev-v2.0.json", copies: ["dev-v2.0.*.json"] };
const qa = z.object({ id: z.string(), question: z.string(), answers: z.array(z.object({ text: z.string() })) });
const paragraph = z.object({ context: z.string(), qas: z.array(qa) });
const file = z.object({ data: z.array(z.object({ paragraphs: z.array(paragraph) })) });

/** The official target is an empty text, which a reflector could not tell from a missing one. */
const NONE = "unanswerable";

/** SQuAD 2.0 (Rajpurkar, Jia and Liang, 2018). */
export const squad: Loader = {
  variants: ["all", "answerable"],
  takes: ["grader"],
  async load(read, { variant, grader = "f1" }) {
    const paragraphs = (await read(source, file)).flatMap(({ data }) => data.flatMap((page) => page.paragraphs));
    const questions = paragraphs.flatMap(({ context, qas }, i) =>
      qas.filter((qa) => variant === "all" || qa.answers.length > 0).map(({ id, question, answers }) => {
        const spans = answers.map(({ text }) => text).filter(squadForm);
        return { id, question, context, answers: spans.length > 0 ? spans : [NONE], group: `paragraph ${i + 1}` };
      })
    );
    return questionAnswering(questions, {
      description: "Answer a question with words from a Wikipedia paragraph.",
      grader,
      ...variant === "all" && { format: `a few words, or "${NONE}" if the context does not say`, closed: [NONE] },
    });
  },
};
