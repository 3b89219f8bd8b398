name: control-plane
runtime: nodejs
description: Control plane settings with the SDK of pulumi-eks
