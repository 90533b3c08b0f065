// Hugging Face's settings, as its own clients read them.
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import process from "node:process";

/** The Hub's own address. */
export const HUB = "https://huggingface.co";

/** That address, or a mirror's. */
export function hubAddress(): string {
  return (process.env.HF_ENDPOINT || HUB).replace(/\/+$/, "");
}

/** The folder that the user has chosen for Hugging Face's files, if any. */
export function chosenHome(): string | undefined {
  return process.env.HF_HOME?.replace(/^~(?=$|[\\/])/, homedir) || undefined;
}

function home(): string {
  return chosenHome() ?? join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "huggingface");
}

function textIn(file: string): string | undefined {
  return existsSync(file) && readFileSync(file, "utf8").trim() || undefined;
}

/** HF_TOKEN, or else the token that `hf auth login` has saved. */
export function hubToken(): string | undefined {
  const { HF_TOKEN, HF_TOKEN_PATH, HF_HUB_DISABLE_IMPLICIT_TOKEN = "" } = process.env;
  if (HF_TOKEN || /^(1|on|yes|true)$/i.test(HF_HUB_DISABLE_IMPLICIT_TOKEN)) return HF_TOKEN?.trim() || undefined;
  return textIn(HF_TOKEN_PATH || join(home(), "token"));
}

/** A model's file, if Hugging Face's own clients have downloaded it. */
export function inHubCache(repository: string, name: string): string | undefined {
  const folder = join(process.env.HF_HUB_CACHE || join(home(), "hub"), `models--${repository.replace("/", "--")}`);
  const revision = textIn(join(folder, "refs", "main"));
  const file = revision && join(folder, "snapshots", revision, name);
  return file && existsSync(file) ? file : undefined;
}
