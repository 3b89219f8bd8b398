name: platform
runtime: go
description: A private cluster with Karpenter, storage, load balancers, an application's role and a team's access
