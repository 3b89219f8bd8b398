name: platform
runtime:
  name: python
  options: {virtualenv: venv}
description: A private cluster with Karpenter, storage, load balancers, an application's role and a team's access
