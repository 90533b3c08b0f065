import type { Reflection } from "../reflection/reflector.ts";
import { badge, block, type Content, fold, line, quotation } from "../text/html.ts";

/** An exchange with the reflector, folded away, and what went wrong in it. */
export function exchangeView(
  { messages, cut, diagnosis, failure }: Reflection,
  summary: string = "What the reflector was sent, and what it said",
): Content {
  const said = messages.map((
    { role, content },
  ) => [line(role === "assistant" ? "Reflector:" : "User:"), block(content)]);
  return [
    cut && line(badge("evidence cut", "plain"), ` ${cut}`),
    said.length > 0 && fold(summary, said),
    diagnosis && [line("Its diagnosis:"), block(diagnosis)],
    failure && line(badge("failed", "bad"), ` ${failure}`),
  ];
}

/** The edits that were not made, and the words that a new prompt took from examples. */
export function cautions({ refused = [], copies = [] }: Reflection): Content {
  return [
    refused.map((reason) => line(badge("not made", "plain"), ` ${reason}`)),
    copies.map(({ example, text }) =>
      line(badge("copied", "bad"), " ", quotation(text), ` is from example ${example}.`)
    ),
  ];
}
