// Reads a package's types as its users get them: from the declaration files that the compiler writes.
import { relative } from "node:path";
import ts from "typescript";

// Other packages are not read. Their types are theirs to export.
const OPTIONS: ts.CompilerOptions = {
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ESNext,
  allowImportingTsExtensions: true,
  declaration: true,
  emitDeclarationOnly: true,
  noCheck: true,
  types: [],
};

/** What is wrong with the types of a package whose main module is `main`, a line for each fault. */
export function typeFaults(root: string, main: string): { unexported: string[]; ambiguous: string[] } {
  const program = declarationsOf(`${root}/${main}`, root);
  const checker = program.getTypeChecker();
  const original = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const exportsOf = (file: ts.SourceFile) => checker.getExportsOfModule(checker.getSymbolAtLocation(file)!);
  const isOurs = (file: ts.SourceFile) => !program.isSourceFileDefaultLibrary(file);
  const fileOf = (symbol: ts.Symbol) =>
    relative(root, symbol.declarations![0].getSourceFile().fileName).replace(/\.d\.ts$/, ".ts");
  const isOurType = (symbol: ts.Symbol) =>
    (symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.TypeAlias | ts.SymbolFlags.Class)) !== 0 &&
    symbol.declarations?.every((declaration) => isOurs(declaration.getSourceFile()));

  // Each public symbol, with the one that uses it. The loop also visits those that it adds.
  const exported = exportsOf(program.getSourceFile(declarationFile(`${root}/${main}`))!);
  const users = new Map<ts.Symbol, ts.Symbol | null>(exported.map((symbol) => [original(symbol), null]));
  const constructible = new Set(exported.filter((symbol) => !isTypeOnly(symbol, checker)).map(original));
  for (const user of users.keys()) {
    for (const name of user.declarations?.flatMap((node) => typeNamesIn(node, constructible.has(user))) ?? []) {
      const symbol = checker.getSymbolAtLocation(name);
      const used = symbol && original(symbol);
      if (used && isOurType(used) && !users.has(used)) users.set(used, user);
    }
  }
  const unexported = [...users].flatMap(([used, user]) =>
    user ? [`${fileOf(used)}: ${used.name}, used by ${user.name}`] : []
  );

  const shared = program.getSourceFiles().filter(isOurs).flatMap(exportsOf).map(original);
  const types = new Set([...shared, ...users.keys()].filter(isOurType));
  const ambiguous = [...Map.groupBy(types, ({ name }) => name)]
    .filter(([, symbols]) => symbols.length > 1)
    .map(([name, symbols]) => `${name}: ${symbols.map(fileOf).sort().join(", ")}`);
  return { unexported: unexported.sort(), ambiguous: ambiguous.sort() };
}

function declarationFile(source: string): string {
  return source.replace(/(?<!\.d)\.ts$/, ".d.ts");
}

/** Declaration files have no bodies and no private members, and spell out what the source leaves to inference. */
function declarationsOf(main: string, root: string): ts.Program {
  const host = ts.createCompilerHost(OPTIONS);
  const readFile = host.readFile;
  const written = new Map<string, string>();
  const resolveWith = (rename: (file: string) => string): ts.CompilerHost["resolveModuleNameLiterals"] => {
    return (names, from) =>
      names.map(({ text }) => {
        if (!text.startsWith(".")) return { resolvedModule: undefined };
        const resolvedFileName = rename(decodeURIComponent(new URL(text, `file://${encodeURI(from)}`).pathname));
        const extension = resolvedFileName.endsWith(".d.ts") ? ts.Extension.Dts : ts.Extension.Ts;
        return { resolvedModule: { resolvedFileName, extension } };
      });
  };
  host.getCurrentDirectory = () => root;
  host.resolveModuleNameLiterals = resolveWith((file) => file);
  ts.createProgram([main], OPTIONS, host).emit(undefined, (file, text) => written.set(file, text));

  host.readFile = (file) => written.get(file) ?? readFile(file);
  host.resolveModuleNameLiterals = resolveWith(declarationFile);
  return ts.createProgram([...written.keys()], OPTIONS, host);
}

/** Whether a name is exported with `export type`, here or on its way here. */
function isTypeOnly(symbol: ts.Symbol | undefined, checker: ts.TypeChecker): boolean {
  if (!symbol || !(symbol.flags & ts.SymbolFlags.Alias)) return false;
  return symbol.declarations!.some(ts.isTypeOnlyImportOrExportDeclaration) ||
    isTypeOnly(checker.getImmediateAliasedSymbol(symbol), checker);
}

/** The names of the types that a declaration mentions. A class that users cannot construct shows only an instance. */
function typeNamesIn(declaration: ts.Node, constructible: boolean): ts.Node[] {
  const names: ts.Node[] = [];
  const visit = (node: ts.Node): void => {
    const flags = ts.isClassElement(node) ? ts.getCombinedModifierFlags(node) : 0;
    if (flags & ts.ModifierFlags.Protected) return;
    if (!constructible && (ts.isConstructorDeclaration(node) || flags & ts.ModifierFlags.Static)) return;
    if (ts.isTypeReferenceNode(node)) names.push(node.typeName);
    if (ts.isExpressionWithTypeArguments(node)) names.push(node.expression);
    if (ts.isImportTypeNode(node) && node.qualifier) names.push(node.qualifier);
    node.forEachChild(visit);
  };
  visit(declaration);
  return names;
}
