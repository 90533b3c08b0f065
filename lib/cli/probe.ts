// `reflectory probe` as a script of its own.
import { command } from "./command.ts";
import { probe } from "./commands/probe.ts";

await command("probe", probe);
