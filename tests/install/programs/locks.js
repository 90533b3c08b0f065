// Takes a folder's lock, and prints what became of each try: locks.js FOLDER. It ends by dying with the lock held,
// and leaves behind a child, which lives until its standard input is closed.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeSync } from "node:fs";
import process from "node:process";
import { lock } from "./node_modules/reflectory/dist/store/lock.js";

function attempt(folder) {
  try {
    const held = lock(folder, "busy");
    writeSync(1, "taken\n");
    return held;
  } catch (error) {
    writeSync(1, `${error.message}\n`);
  }
}

const folder = process.argv[2];
const first = attempt(folder);
attempt(folder);
attempt(folder); // A failed try closes its own handle on the file, which must not free the lock.
first[Symbol.dispose]();
attempt(folder);
attempt(`${folder}/absent`);
await once(spawn("cat", { stdio: ["inherit", "ignore", "ignore"] }), "spawn");
process.kill(process.pid, "SIGKILL");
