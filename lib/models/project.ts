import { join, sep } from "node:path";

const ROOT = join(import.meta.dirname ?? "lib/models", "../..");

/**
 * The folder that downloads and JupyterLab are kept in: the checkout, or for an installed package the project that it
 * is installed in, since npm may replace anything under node_modules.
 */
export const PROJECT: string = ROOT.split(`${sep}node_modules${sep}`)[0];

/** Whether this is an installed package, and not a clone. */
export const INSTALLED: boolean = PROJECT !== ROOT;
