export { gtbp } from "../search/gtbp.ts";
export { workflow } from "../workflow/declare.ts";
export { layered } from "../workflow/layered.ts";

export type { FunctionNode, ModelNode } from "../workflow/declare.ts";
