// Not quick: it installs the package.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { checkCommand } from "./command.ts";
import { installFolder } from "./folder.ts";
import { checkLock } from "./lock.ts";
import { checkMainJob } from "./main_job.ts";
import { checkNetwork } from "./network.ts";
import { install, repository } from "./project.ts";

// One test, so that the package is installed once.
Deno.test("a project installs from a git URL, with no optional package", async (t) => {
  await using folder = installFolder();
  const clone = await repository(join(folder.path, "clone"));
  // To build the package, npm fetches its optional packages all the same. No binary is for this libc, which leaves out
  // 700 MB of llama.cpp.
  const lean = { npm_config_libc: "none", NODE_LLAMA_CPP_SKIP_DOWNLOAD: "true" };
  const project = await install(folder.path, ["--omit=optional", `git+${pathToFileURL(clone)}`], lean);
  await checkMainJob(t, project);
  await checkCommand(t, project);
  await checkNetwork(t, project);
  await checkLock(t, project);
});
