module example.com/provider

go 1.26.6

require (
	github.com/pulumi/pulumi-eks/sdk/v4 v4.3.0
	github.com/pulumi/pulumi-kubernetes/sdk/v4 v4.32.0
	github.com/pulumi/pulumi/sdk/v3 v3.277.0
)

replace github.com/pulumi/pulumi-eks/sdk/v4 => ../../sdk/go
