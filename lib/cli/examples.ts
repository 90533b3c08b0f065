// `reflectory examples` as a script of its own.
import { command } from "./command.ts";
import { examples } from "./commands/examples.ts";

await command("examples", examples);
