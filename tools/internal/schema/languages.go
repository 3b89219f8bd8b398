package schema

// languages steers Pulumi's SDK generators. Names and shapes must stay those of the
// published SDKs of pulumi-eks, or programs would need changes to move to ours.
var languages = object{
	"nodejs": object{
		"packageName":          "@pulumi/eks",
		"respectSchemaVersion": true,
		// The generator would ask for a @pulumi/pulumi that no longer runs on Node.js 20.
		"dependencies": object{"@pulumi/aws": "^7.25.0", "@pulumi/kubernetes": "^4.19.0", "@pulumi/pulumi": "^3.248.0"},
	},
	"python": object{
		"respectSchemaVersion":         true,
		"liftSingleValueMethodReturns": true,
		"inputTypes":                   "classes-and-dicts",
		"pyproject":                    object{"enabled": true},
		"requires":                     object{"pulumi-aws": ">=7.25.0,<8.0.0", "pulumi-kubernetes": ">=4.19.0,<5.0.0"},
	},
	"go": object{
		"importBasePath":                 "github.com/pulumi/pulumi-eks/sdk/v4/go/eks",
		"respectSchemaVersion":           true,
		"liftSingleValueMethodReturns":   true,
		"generateResourceContainerTypes": true,
	},
	"csharp": object{
		"respectSchemaVersion":         true,
		"liftSingleValueMethodReturns": true,
		"packageReferences":            object{"Pulumi": "3.*", "Pulumi.Aws": "7.*", "Pulumi.Kubernetes": "4.*"},
	},
	"java": object{
		"dependencies": object{"com.pulumi:aws": "7.25.0", "com.pulumi:kubernetes": "4.19.0"},
	},
}
