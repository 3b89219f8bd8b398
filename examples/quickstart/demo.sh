#!/bin/sh
# Deploys a copy of the quickstart. `make demo` runs this in the sandbox.
set -eu
: "${SLIPWAY_SANDBOX_DIR:?run this through make demo, so that it cannot reach a real account}"
project="$SLIPWAY_SANDBOX_DIR/quickstart"
mkdir "$project"
cp "$(dirname "$0")/Pulumi.yaml" "$project"
cd "$project"

set -x
pulumi stack init demo
pulumi up --yes --non-interactive --suppress-outputs
pulumi stack output kubeconfig >kubeconfig
kubectl --kubeconfig kubeconfig get namespace hello
pulumi preview --expect-no-changes --non-interactive --suppress-outputs
