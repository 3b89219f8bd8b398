name: ignore-changes
runtime: nodejs
description: A transform that passes ignoreChanges down to a child
