package main

import (
	"fmt"
	"regexp"
)

// In Node.js and Python every resource inherits a getProvider that takes a type token, and
// Pulumi calls it on the parent of each new resource. Our method of that name would hide it,
// so it is rewritten to serve both calls.
type overload struct {
	generated *regexp.Regexp
	rewritten string
}

var nodejsOverload = overload{
	regexp.MustCompile(`(?m)^    getProvider\(\): (.*) \{$`),
	`    getProvider(): $1;
    /** Returns the provider that this resource's children of a type would have. */
    getProvider(moduleMember: string): pulumi.ProviderResource | undefined;
    getProvider(moduleMember?: string): $1 | pulumi.ProviderResource | undefined {
        if (moduleMember !== undefined) {
            return super.getProvider(moduleMember);
        }`,
}

var pythonOverload = overload{
	regexp.MustCompile(`(?ms)^    def get_provider\(__self__\) -> (\S+):\n( +""".*?"""\n)`),
	`    @overload
    def get_provider(__self__) -> $1: ...
    @overload
    def get_provider(__self__, module_member: str) -> Optional[pulumi.ProviderResource]: ...
    def get_provider(__self__, module_member: Optional[str] = None) -> Optional[pulumi.ProviderResource]:
$2        if module_member is not None:
            return super().get_provider(module_member)
`,
}

// apply rewrites the methods in what a generator returned.
func (o overload) apply(sdk files, err error) (files, error) {
	if err != nil {
		return nil, err
	}
	err = fmt.Errorf("no generated method matches %s; has the generator changed?", o.generated)
	for name, content := range sdk {
		if o.generated.Match(content) {
			sdk[name], err = o.generated.ReplaceAll(content, []byte(o.rewritten)), nil
		}
	}
	return sdk, err
}
