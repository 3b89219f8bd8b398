name: private-cluster
runtime: nodejs
description: A cluster that only a proxy can reach, with the SDK of pulumi-eks
