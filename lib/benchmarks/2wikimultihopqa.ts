import type { Loader } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { HOP_VARIANTS, multiHop, multiHopRow } from "./multihop.ts";

const source = { url: huggingFace("voidful/2WikiMultihopQA", "dev.json"), copies: ["dev.*.json"] };

/** 2WikiMultiHopQA (Ho and others, 2020). */
export const twoWiki: Loader = {
  variants: HOP_VARIANTS,
  takes: ["grader"],
  load: async (read, options) => multiHop(await read(source, multiHopRow), " ", options),
};
