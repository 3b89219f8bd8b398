name: provider
runtime: nodejs
description: Namespaces in a new cluster
