export { flare } from "../search/flare.ts";
