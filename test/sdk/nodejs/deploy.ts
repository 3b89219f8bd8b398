// Usage: node deploy.js preview|up PROGRAM
//
// Runs a program inline on the stack in the working directory.
// Prints each step as "OP URN DIFF...", and then Pulumi's output.

import { EngineEvent, LocalWorkspace } from "@pulumi/pulumi/automation";
import { createRequire } from "node:module";

const [operation, name] = process.argv.slice(2);
const load = createRequire(__filename);

/** Does what Pulumi's language host does: a program that exports a function has it called. */
async function program(): Promise<Record<string, unknown>> {
    // Transforms run with the global state, which only a host sets up. Without it they drop references and secrecy.
    Object.assign(globalThis, { globalStore: load("@pulumi/pulumi/runtime/state").getStore() });
    const exported = load(`./${name}`);
    return typeof exported === "function" ? await exported() : exported;
}

function onEvent({ resourcePreEvent }: EngineEvent): void {
    if (resourcePreEvent) {
        const { op, urn, diffs } = resourcePreEvent.metadata;
        console.log(op, urn, ...(diffs ?? []));
    }
}

async function main(): Promise<void> {
    const stack = await LocalWorkspace.selectStack({ projectName: "e2e", stackName: "test", program }, { workDir: process.cwd() });
    const result = await (operation === "up" ? stack.up({ onEvent }) : stack.preview({ onEvent, diff: true }));
    console.log(result.stdout);
}

// Left unhandled, a failure would go to the handler that Pulumi installs, and the status would be 0.
main().catch((error: unknown) => {
    console.error(error);
    process.exit(1);
});
