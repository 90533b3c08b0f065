import { scratch } from "../support/scripted.ts";
import { checkCommand } from "./command.ts";
import { checkLock } from "./lock.ts";
import { checkNetwork } from "./network.ts";
import { install, tarball } from "./project.ts";

// One test, so that the package is installed once.
Deno.test("the least that can be installed behaves alike on Node, Bun and Deno", async (t) => {
  using folder = scratch();
  const project = await install(folder.path, ["--omit=optional", "--ignore-scripts", await tarball(folder.path)]);
  await checkCommand(t, project);
  await checkNetwork(t, project);
  await checkLock(t, project);
});
