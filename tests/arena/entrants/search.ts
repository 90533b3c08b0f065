import { type Model, openRun, type Optimizer, type Run } from "reflectory";
import { stepSummary } from "../../../lib/display/step.ts";
import { modelOf } from "../../../lib/models/define.ts";
import type { Contest } from "../entrant.ts";

/** A run must have a test set, and this one is never asked. */
const NO_TEST = [{ id: "none", input: "The arena keeps the test rows." }];

/** Runs one of the library's optimizers until it ends or the budget does, and gives its best candidate and its steps. */
export async function search(contest: Contest, optimizer: Optimizer): Promise<Pick<Run, "best" | "steps">> {
  const { task, train, calibration, terms, models } = contest;
  // A search that was broken off starts again, and finds its replies in the arena's cache.
  const folder = await Deno.makeTempDir({ prefix: "reflectory-arena-" });
  try {
    const run = await openRun(folder, {
      task,
      data: { train, calibration, test: NO_TEST },
      optimizer,
      model: models.task,
      reflector: withFixedLimits(models.reflector),
      seed: terms.seed,
    });
    run.on((event) => event.kind === "step" && console.error("  %s", stepSummary(event.step)));
    const { best, steps } = await run.finish();
    return { best, steps };
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** The embedded model keeps to a preset's limit on a reply. The ledger hides that from the run, which would raise it. */
function withFixedLimits({ name, identity, contextTokens, concurrency, chat }: Model): Model {
  return modelOf({ name, identity, contextTokens, concurrency, send: chat }, () => undefined);
}
