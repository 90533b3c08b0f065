// `reflectory compare` as a script of its own.
import { command } from "./command.ts";
import { compare } from "./commands/compare.ts";

await command("compare", compare);
