module example.com/platform

go 1.26.6

require (
	github.com/pulumi/pulumi-aws/sdk/v7 v7.51.1
	github.com/pulumi/pulumi-eks/sdk/v4 v4.3.0
	github.com/pulumi/pulumi/sdk/v3 v3.277.0
)

replace github.com/pulumi/pulumi-eks/sdk/v4 => ../../sdk/go
