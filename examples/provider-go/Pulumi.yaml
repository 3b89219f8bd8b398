name: provider
runtime: go
description: Namespaces in a new cluster
