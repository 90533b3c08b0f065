/** Nodes by name, with the names of those whose outputs they take. */
type Graph<Node> = Readonly<Record<string, Node & { needs?: readonly string[] }>>;

/**
 * The nodes, each after those it needs, and otherwise in the order given. A cycle, a need that is no node, and a second
 * node that nothing needs are refused by name.
 */
export function inOrder<Node>(nodes: Graph<Node>): Record<string, Node> {
  const names = Object.keys(nodes);
  const ordered = new Set<string>();
  const visit = (name: string, path: string[]) => {
    if (path.includes(name)) {
      throw new Error(`The workflow has a cycle: ${[...path.slice(path.indexOf(name)), name].join(" needs ")}.`);
    }
    if (ordered.has(name)) return;
    for (const need of nodes[name].needs ?? []) {
      if (!names.includes(need)) {
        throw new Error(`Node "${name}" needs "${need}", which is not a node. The nodes are ${names.join(", ")}.`);
      }
      visit(need, [...path, name]);
    }
    ordered.add(name);
  };
  for (const name of names) visit(name, []);
  const ends = names.filter((name) => successors(nodes, name).length === 0);
  if (ends.length > 1) {
    throw new Error(`A workflow has one output, but nothing needs ${ends.map((name) => `"${name}"`).join(" or ")}.`);
  }
  return Object.fromEntries([...ordered].map((name) => [name, nodes[name]]));
}

/** The nodes that need this one. */
export function successors(nodes: Graph<unknown>, name: string): string[] {
  return Object.keys(nodes).filter((other) => nodes[other].needs?.includes(name));
}
