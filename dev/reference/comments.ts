/** Settings and limits are described by their comments, which cost the plugin's bundle nothing. */
import ts from 'typescript';

export interface Commented {
  comment: string;
  /** A property of this object, or of this list's items. */
  at(key: string): Commented;
}

/** Gives a way to look up what these files export. */
export function readComments(files: string[]): (file: string, name: string) => Commented {
  const options = { strict: true, types: [], target: ts.ScriptTarget.ESNext, module: ts.ModuleKind.Preserve };
  const program = ts.createProgram(files, options);
  const checker = program.getTypeChecker();
  const commented = (symbol: ts.Symbol, type: ts.Type): Commented => ({
    comment: ts.displayPartsToString(symbol.getDocumentationComment(checker)).replaceAll('\n', ' '),
    at(key) {
      const property = (type.getNumberIndexType() ?? type).getProperty(key) as ts.Symbol;
      return commented(property, checker.getTypeOfSymbol(property).getNonNullableType());
    },
  });
  return (file, name) => {
    const module = checker.getSymbolAtLocation(program.getSourceFile(file) as ts.SourceFile) as ts.Symbol;
    const symbol = checker.tryGetMemberInModuleExports(name, module) as ts.Symbol;
    const isType = symbol.flags & ts.SymbolFlags.TypeAlias;
    return commented(symbol, isType ? checker.getDeclaredTypeOfSymbol(symbol) : checker.getTypeOfSymbol(symbol));
  };
}
