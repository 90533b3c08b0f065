// Under Node, waits for a reply for longer than a plain fetch does: patience.js ORIGIN. Node's limit of five minutes
// is cut short here. The server holds every reply until /release is asked for.
import process from "node:process";
import { endpoint } from "reflectory/core";

const origin = process.argv[2];
const GLOBAL = Symbol.for("undici.globalDispatcher.1");
await fetch("data:,"); // Node makes its dispatcher at the first fetch.
globalThis[GLOBAL] = new globalThis[GLOBAL].constructor({ headersTimeout: 1000 });

const model = endpoint({ model: "scripted", baseURL: `${origin}/v1`, retries: 0 });
const reply = model.chat({ messages: [{ role: "user", content: "Hello" }] });
const plain = () => fetch(`${origin}/v1`).catch((error) => error.cause.code);
console.log(await plain(), await plain());
await fetch(`${origin}/release`);
console.log((await reply).text);
