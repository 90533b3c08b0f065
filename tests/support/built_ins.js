// Prints the newer built-ins that this runtime has, as code would spell them: "Float16Array", "Promise.try", ".toBase64".
const globals = [
  "Float16Array",
  "DisposableStack",
  "AsyncDisposableStack",
  "SuppressedError",
  "Temporal",
  "URLPattern",
];
const owners = { Array, ArrayBuffer, DataView, Error, Iterator, JSON, Map, Math, Object, Promise, RegExp, Set, String };

/** With the inherited ones, since runtimes differ in which prototype holds a method. */
const namesIn = (object) =>
  object ? [...Object.getOwnPropertyNames(object), ...namesIn(Object.getPrototypeOf(object))] : [];

const members = Object.entries({ ...owners, AbortSignal, Intl, Uint8Array, URL }).flatMap(([name, owner]) => [
  ...namesIn(owner).map((member) => `${name}.${member}`),
  ...namesIn(owner.prototype).map((member) => `.${member}`),
]);
console.log(JSON.stringify([...globals.filter((name) => name in globalThis), ...members]));
