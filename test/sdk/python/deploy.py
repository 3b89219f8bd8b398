"""Usage: python deploy.py preview|up PROGRAM

Runs a program inline on the stack in the working directory.
Prints each step as "OP URN DIFF...", and then Pulumi's output.
"""

import os
import runpy
import sys

from pulumi import automation

operation, path = sys.argv[1:]


def program() -> None:
    runpy.run_path(path)


def on_event(event: automation.EngineEvent) -> None:
    if step := event.resource_pre_event:
        print(step.metadata.op.value, step.metadata.urn, *(step.metadata.diffs or []))


stack = automation.select_stack("test", "e2e", program, opts=automation.LocalWorkspaceOptions(work_dir=os.getcwd()))
if operation == "up":
    print(stack.up(on_event=on_event).stdout)
else:
    print(stack.preview(on_event=on_event, diff=True).stdout)
