/** Whether a test that needs something must be skipped. It says so; and under .ci/run, nothing may be skipped. */
export function lacks(what: string, present: unknown): boolean {
  if (present) return false;
  if (Deno.env.get("REFLECTORY_REQUIRE_ALL")) throw new Error(`The tests need ${what}`);
  console.warn(`Skipping the tests that need ${what}.`);
  return true;
}
