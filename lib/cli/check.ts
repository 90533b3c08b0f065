// `reflectory check` as a script of its own.
import { command } from "./command.ts";
import { check } from "./commands/check.ts";

await command("check", check);
