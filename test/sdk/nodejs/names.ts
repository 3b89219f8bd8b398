// Prints every name that a program can use of the installed @pulumi/eks.

import ts from "typescript";

const index = require.resolve("@pulumi/eks").replace(/js$/, "d.ts");
const program = ts.createProgram([index], { module: ts.ModuleKind.NodeNext, types: [] });
const checker = program.getTypeChecker();

function list(prefix: string, module: ts.Symbol): void {
    for (const exported of checker.getExportsOfModule(module)) {
        const name = `${prefix}.${exported.name}`;
        const symbol = exported.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(exported) : exported;
        console.log(name);
        if (symbol.flags & ts.SymbolFlags.Module) {
            list(name, symbol);
        }
        for (const type of [checker.getDeclaredTypeOfSymbol(symbol), checker.getTypeOfSymbol(symbol)]) {
            for (const property of type.getProperties().filter(({ name }) => !name.startsWith("__"))) {
                console.log(`${name}.${property.name}`);
            }
        }
    }
}

list("eks", checker.getSymbolAtLocation(program.getSourceFile(index) as ts.SourceFile) as ts.Symbol);
