// Asks each server once, and prints how that ended: requests.js URL...
import process from "node:process";
import { endpoint } from "reflectory/core";

const hello = { messages: [{ role: "user", content: "Hello" }] };

async function ask(baseURL) {
  const timeoutMs = baseURL.includes("stall") ? 200 : undefined;
  try {
    return (await endpoint({ model: "scripted", baseURL, retries: 0, timeoutMs }).chat(hello)).text;
  } catch (error) {
    return `${error.kind}: ${error.message}`;
  }
}

console.log(JSON.stringify(await Promise.all(process.argv.slice(2).map(ask))));
