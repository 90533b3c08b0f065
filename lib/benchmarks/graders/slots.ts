import { z } from "zod";
import { labelSet } from "../../metrics/labels.ts";
import { type Metric, quoted, targetOf } from "../../metrics/metric.ts";
import { formerTidy } from "../../metrics/forms.ts";

const slotsSchema = z.record(z.string(), z.union([z.string(), z.number().transform(String), z.null()]));

type Slots = z.infer<typeof slotsSchema>;

/**
 * Compares the filled slots of two JSON objects, whatever their case and spacing. An example scores its own F1, which
 * is 1 if neither fills any, and a set of examples the micro-F1 of their pooled counts.
 */
export function slotF1(): Metric {
  const f1 = labelSet().aggregate!;
  return {
    name: "slot F1",
    settings: {},
    objective: "Raise F1: a missed value and a needless value cost the same, and a wrong value costs both.",
    score(output, example) {
      const wanted = slotsSchema.parse(targetOf(example));
      const given = readSlots(output);
      const counts = { hits: 0, wrong: 0, missed: 0 };
      const faults: string[] = [];
      for (const slot of Object.keys({ ...wanted, ...given })) {
        const [right, found] = [wanted[slot], given?.[slot]].map((value) => formerTidy(value ?? ""));
        if (right === found) {
          if (right) counts.hits++;
          continue;
        }
        if (right) counts.missed++;
        if (found) counts.wrong++;
        faults.push(`${slot} should be ${shown(wanted[slot])}, not ${shown(given?.[slot])}.`);
      }
      if (!given) {
        const feedback = `The reply must be a JSON object. The right one is ${JSON.stringify(wanted)}.`;
        return { score: 0, feedback, counts };
      }
      return { score: f1([{ score: 0, counts }]), feedback: faults.join(" ") || "Right.", counts };
    },
    aggregate: f1,
  };
}

function readSlots(reply: string): Slots | undefined {
  try {
    return slotsSchema.parse(JSON.parse(reply.trim().replace(/^```\w*|```$/g, "")));
  } catch {
    return undefined; // A reply that is no such object is a wrong answer.
  }
}

function shown(value?: string | null): string {
  return value ? quoted(value) : "null";
}
