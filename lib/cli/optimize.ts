// `reflectory optimize` as a script of its own.
import { command } from "./command.ts";
import { optimize } from "./commands/optimize.ts";

await command("optimize", optimize);
