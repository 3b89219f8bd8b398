package main

import (
	"fmt"
	"regexp"
)

// A rewrite changes generated code in a way that a schema cannot ask for.
type rewrite struct{ pattern, replacement string }

// In Node.js and Python every resource inherits a getProvider that takes a type token, and
// Pulumi calls it on the parent of each new resource. Our method of that name would hide it,
// so it is made to serve both calls.
var (
	nodejsGetProvider = rewrite{
		`(?m)^    getProvider\(\): (.*) \{$`,
		`    getProvider(): $1;
    /** Returns the provider that this resource's children of a type would have. */
    getProvider(moduleMember: string): pulumi.ProviderResource | undefined;
    getProvider(moduleMember?: string): $1 | pulumi.ProviderResource | undefined {
        if (moduleMember !== undefined) {
            return super.getProvider(moduleMember);
        }`,
	}
	pythonGetProvider = rewrite{
		`(?ms)^    def get_provider\(__self__\) -> (\S+):\n( +""".*?"""\n)`,
		`    @overload
    def get_provider(__self__) -> $1: ...
    @overload
    def get_provider(__self__, module_member: str) -> Optional[pulumi.ProviderResource]: ...
    def get_provider(__self__, module_member: Optional[str] = None) -> Optional[pulumi.ProviderResource]:
$2        if module_member is not None:
            return super().get_provider(module_member)
`,
	}
)

// The published SDK also has these constants under the names of their values. In the schema,
// such names would clash with the others in Python.
var nodejsSpellings = rewrite{
	`(?m)^    (\w+): "(STANDARD|FARGATE_LINUX|EC2_LINUX|EC2_WINDOWS|CONFIG_MAP|API|API_AND_CONFIG_MAP)",$`,
	"$0\n    /** @deprecated Use `$1`. */\n    $2: \"$2\",",
}

// The generator ignores InternalModuleName in methods with plain results.
var goCallPlain = rewrite{`\binternal\.CallPlain\(`, "utilities.CallPlain("}

// apply fails if it changes nothing, so that a new release of the generator cannot undo it unseen.
func (r rewrite) apply(sdk files) error {
	pattern := regexp.MustCompile(r.pattern)
	err := fmt.Errorf("no generated code matches %s", pattern)
	for name, content := range sdk {
		if pattern.Match(content) {
			sdk[name], err = pattern.ReplaceAll(content, []byte(r.replacement)), nil
		}
	}
	return err
}
