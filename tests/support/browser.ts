import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";
import { lacks } from "./needs.ts";

const executablePath = Deno.env.get("CHROMIUM") ?? Deno.env.get("PATH")!.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)))
  .find(existsSync);

/** The options of a test that drives a browser. */
export const browsing = {
  ignore: lacks("Chromium, on PATH or named by CHROMIUM", executablePath),
  sanitizeOps: false,
  sanitizeResources: false,
};

export const launch = () =>
  chromium.launch({ executablePath, args: ["--disable-quic", "--disable-background-networking"] });
