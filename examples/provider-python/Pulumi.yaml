name: provider
runtime:
  name: python
  options: {virtualenv: venv}
description: Namespaces in a new cluster
