package cli

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/spf13/cobra"

	"github.com/slipway-eks/slipway/internal/token"
)

// clusterFlags name a cluster, and the identity that its tokens carry.
type clusterFlags struct {
	name, region, roleARN, profile string
}

func (f *clusterFlags) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringVar(&f.name, "cluster-name", "", "the cluster's `name` in EKS (required)")
	flags.StringVar(&f.region, "region", "", "the cluster's `region` (default: AWS_REGION, or the profile's)")
	flags.StringVar(&f.roleARN, "role-arn", "", "`ARN` of a role to assume for the token")
	flags.StringVar(&f.profile, "profile", "", "AWS `profile` to take credentials from (default: AWS_PROFILE)")
}

// check tidies the values, and returns what is wrong with them.
func (f *clusterFlags) check() usageError {
	for _, value := range []*string{&f.name, &f.region, &f.roleARN, &f.profile} {
		*value = strings.TrimSpace(*value)
	}
	var problems usageError
	switch {
	case f.name == "":
		problems.add("--cluster-name is required")
	case arn.IsARN(f.name):
		problems.add("--cluster-name takes a name, not an ARN: pass the part after \"cluster/\"")
	case len(f.name) > 100 || !regexp.MustCompile(`^[0-9A-Za-z][0-9A-Za-z_-]*$`).MatchString(f.name):
		problems.add("--cluster-name %.110q must be up to 100 letters, digits, hyphens and underscores, starting with a letter or digit", f.name)
	}
	checkRole(&problems, "--role-arn", f.roleARN)
	return problems
}

func checkRole(problems *usageError, flag, value string) {
	if role, err := arn.Parse(value); value != "" && (err != nil || role.Service != "iam" || !strings.HasPrefix(role.Resource, "role/")) {
		problems.add("%s %.200q must be an IAM role's ARN, such as arn:aws:iam::123456789012:role/admin", flag, value)
	}
}

// identity returns who calls AWS: the profile, through the role if there is one.
func (f *clusterFlags) identity(command *cobra.Command, roleARN string) token.Identity {
	return token.Identity{Region: f.region, Profile: f.profile, RoleARN: roleARN, MFACode: func() (string, error) {
		fmt.Fprint(command.ErrOrStderr(), "MFA code: ") // Standard output belongs to kubectl.
		var code string
		if _, err := fmt.Fscanln(command.InOrStdin(), &code); err != nil {
			fmt.Fprintln(command.ErrOrStderr())
			return "", errors.New("the profile needs an MFA code, and none was typed")
		}
		return code, nil
	}}
}
