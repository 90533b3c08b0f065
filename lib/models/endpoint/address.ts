import process from "node:process";
import { AZURE, type Provider, providerAt } from "../providers.ts";

/** Where a server is, and the key to it. */
export interface AddressOptions {
  /** By default OPENAI_BASE_URL, or else OpenAI's. For Azure, the resource's address and "/openai/v1". */
  baseURL?: string;
  /** By default the provider's own variable, such as ANTHROPIC_API_KEY, or else OPENAI_API_KEY. */
  apiKey?: string;
  /** Selects Azure's dated API, where `baseURL` is by default AZURE_OPENAI_ENDPOINT and `model` names the deployment. */
  apiVersion?: string;
}

/** The same, with what the environment adds. */
export interface Address {
  url: URL;
  provider: Provider;
  key?: string;
}

/** Finds the server and its key. A provider's own key is never sent to another's address. */
export function addressOf({ baseURL, apiKey, apiVersion }: AddressOptions): Address {
  const { env } = process;
  const azure = env.AZURE_OPENAI_ENDPOINT || undefined;
  const given = baseURL || (apiVersion && azure) || env.OPENAI_BASE_URL;
  if (apiVersion && !given) {
    throw new Error("Azure's dated API needs the resource's address: give the base URL, or set AZURE_OPENAI_ENDPOINT");
  }
  const hasOpenAI = apiKey || env.OPENAI_API_KEY;
  if (!given && !hasOpenAI && !azure) {
    throw new Error("OpenAI needs a key: set OPENAI_API_KEY, or name another base URL");
  }
  const text = given ||
    (hasOpenAI ? "https://api.openai.com/v1" : azure!.replace(/(\/openai(\/v1)?)?\/*$/, "/openai/v1"));
  const url = URL.parse(text);
  if (!url?.protocol.startsWith("http")) {
    throw new RangeError(`The base URL must start with http:// or https://: received ${text}`);
  }
  const isTunnel = /^(localhost|127\.0\.0\.1|\[::1\])$/.test(url.hostname) && url.pathname.startsWith("/openai/v1");
  const isAzure = apiVersion || URL.parse(azure ?? "")?.origin === url.origin || (isTunnel && !hasOpenAI);
  const provider = isAzure ? AZURE : providerAt(url.hostname);
  return { url, provider, key: apiKey || env[provider.key] || env.OPENAI_API_KEY };
}
