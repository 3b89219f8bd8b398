// Usage: node deploy.js preview|up PROGRAM
//
// Runs a program inline on the stack in the working directory.
// Prints each step as "OP URN DIFF...", and then Pulumi's output.

import { EngineEvent, LocalWorkspace } from "@pulumi/pulumi/automation";
import { createRequire } from "node:module";

const [operation, name] = process.argv.slice(2);

/** Does what Pulumi's language host does: a program that exports a function has it called. */
async function program(): Promise<Record<string, unknown>> {
    const exported = createRequire(__filename)(`./${name}`);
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

void main();
