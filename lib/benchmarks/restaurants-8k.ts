import { z } from "zod";
import type { Example } from "../examples/example.ts";
import { type Loader, texts } from "./benchmark.ts";
import { gitHub } from "./files.ts";
import { slotF1 } from "./graders/slots.ts";

const SLOTS = ["date", "time", "people", "first_name", "last_name"] as const;

const files = { train: "train_1.json", test: "test.json" };
const file = (name: string) => ({
  url: gitHub(`PolyAI-LDN/task-specific-datasets/master/span_extraction/restaurant8k/${name}`),
});

const span = z.object({ startIndex: z.int().default(0), endIndex: z.int() });
const row = z.object({
  userInput: z.object({ text: z.string() }),
  context: z.object({ requestedSlots: texts.default([]) }).prefault({}),
  labels: z.array(z.object({ slot: z.enum(SLOTS), valueSpan: span })).default([]),
}).transform(({ userInput: { text }, context, labels }) => {
  const target: Record<string, string | null> = Object.fromEntries(SLOTS.map((slot) => [slot, null]));
  for (const { slot, valueSpan } of labels) target[slot] = text.slice(valueSpan.startIndex, valueSpan.endIndex);
  // A bare "7" is a time or a number of people, according to what the customer was asked.
  const asked = [...new Set(context.requestedSlots)].join(", ") || "nothing";
  return { input: { asked, message: text }, target };
});

/** Restaurants-8k (Coope and others, 2020): the details of a booking, as spans of one message. */
export const restaurants8k: Loader = {
  async load(read) {
    const parts: Example[][] = [];
    for (const split of ["train", "test"] as const) {
      const rows = await read(file(files[split]), row);
      parts.push(rows.map((row, i) => ({ id: `${split}-${i + 1}`, ...row, split })));
    }
    const task = {
      description: "Extract the details of a restaurant booking from a customer's message, given what they were asked.",
      prompt: "Copy the booking details from the restaurant customer's message into a JSON object, " +
        `with null for any that it does not give: ${SLOTS.join(", ")}.`,
      schema: {
        type: "object",
        properties: Object.fromEntries(SLOTS.map((slot) => [slot, { type: ["string", "null"] }])),
        required: [...SLOTS],
        additionalProperties: false,
      },
      metric: slotF1(),
    };
    return { task, examples: parts.flat() };
  },
};
