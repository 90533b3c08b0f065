// `reflectory lab` as a script of its own.
import { command } from "./command.ts";
import { lab } from "./commands/lab.ts";

await command("lab", lab);
