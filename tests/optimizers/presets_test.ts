import assert from "node:assert/strict";
import { bestPractices, flare, gepa, gtbp, paretoSearch, raceSearch, syntheticRewrite } from "reflectory";

for (const make of [bestPractices, flare, gepa, gtbp, paretoSearch, raceSearch, syntheticRewrite]) {
  Deno.test(`${make.name}() has the same presets as the others`, () => {
    assert.deepEqual(make({ preset: "standard" }).settings, make().settings);
    assert.deepEqual(make({ preset: "paper" }).settings, make().settings);
    assert.notDeepEqual(make({ preset: "quick" }).settings, make().settings);
    assert.throws(() => make({ preset: "fast" as "quick" }), /preset/);
  });
}
