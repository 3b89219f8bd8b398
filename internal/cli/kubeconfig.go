package cli

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/slipway-eks/slipway/internal/kubeconfig"
	"github.com/slipway-eks/slipway/internal/netproxy"
	"github.com/slipway-eks/slipway/internal/token"
)

type kubeconfigFlags struct {
	clusterFlags
	path, alias, userAlias, assumeRoleARN, proxyURL, tokenCommand string
	dryRun, asJSON                                                bool

	proxy *url.URL // proxyURL, once checked
}

func newKubeconfig() *cobra.Command {
	var f kubeconfigFlags
	command := &cobra.Command{
		Use:   "kubeconfig --cluster-name NAME",
		Short: "Add a cluster to your kubeconfig, and make it the current context",
		Long: `Add an EKS cluster to your kubeconfig, and make it the current context.

It stands in for 'aws eks update-kubeconfig'. Other entries, unknown fields and
comments stay. The file is replaced in one step, or not at all.`,
		Example: `  slipway kubeconfig --cluster-name prod --alias prod
  slipway kubeconfig --cluster-name private --proxy-url http://bastion:3128`,
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(command *cobra.Command, _ []string) error { return f.run(command) },
	}
	f.register(command)
	flags := command.Flags()
	flags.StringVar(&f.path, "kubeconfig", "", "`file` to change (default: from KUBECONFIG, or ~/.kube/config)")
	flags.StringVar(&f.alias, "alias", "", "`name` of the context (default: the user entry's)")
	flags.StringVar(&f.userAlias, "user-alias", "", "`name` of the user entry (default: the cluster's ARN)")
	flags.StringVar(&f.assumeRoleARN, "assume-role-arn", "", "`ARN` of a role to assume for looking the cluster up")
	flags.StringVar(&f.proxyURL, "proxy-url", "", "`URL` of a proxy through which kubectl reaches the cluster")
	flags.StringVar(&f.tokenCommand, "token-command", string(kubeconfig.Slipway), "`program` that kubectl runs for a token: slipway or aws")
	flags.BoolVar(&f.dryRun, "dry-run", false, "print the merged kubeconfig, and change nothing")
	flags.BoolVar(&f.asJSON, "json", false, "print JSON")
	cobra.CheckErr(command.RegisterFlagCompletionFunc("token-command",
		cobra.FixedCompletions([]string{"slipway", "aws"}, cobra.ShellCompDirectiveNoFileComp)))
	return command
}

func (f *kubeconfigFlags) check() usageError {
	problems := f.clusterFlags.check()
	for _, value := range []*string{&f.alias, &f.userAlias, &f.assumeRoleARN, &f.proxyURL, &f.tokenCommand} {
		*value = strings.TrimSpace(*value)
	}
	checkRole(&problems, "--assume-role-arn", f.assumeRoleARN)
	if f.proxyURL != "" {
		var err error
		if f.proxy, err = netproxy.Parse(f.proxyURL); err != nil {
			problems.add("--proxy-url: %v", err)
		}
	}
	f.tokenCommand = strings.ToLower(f.tokenCommand)
	if command := kubeconfig.Command(f.tokenCommand); command != kubeconfig.Slipway && command != kubeconfig.AWS {
		problems.add("--token-command %.100q must be slipway or aws", f.tokenCommand)
	}
	if f.dryRun && f.asJSON {
		problems.add("--dry-run prints the kubeconfig itself, so leave out --json")
	}
	return problems
}

func (f *kubeconfigFlags) run(command *cobra.Command) error {
	if err := f.check().orNil(); err != nil {
		return err
	}
	paths, err := f.paths()
	if err != nil {
		return err
	}
	spec, names, err := f.lookUp(command)
	if err != nil {
		return err
	}
	target, err := kubeconfig.Choose(paths, names)
	if err != nil {
		return err
	}
	if f.dryRun {
		text, err := kubeconfig.Preview(target.Path, spec, names)
		if err == nil {
			_, err = command.OutOrStdout().Write(text)
		}
		return err
	}
	changed, err := kubeconfig.Update(command.Context(), target.Path, spec, names)
	if err != nil {
		return err
	}
	f.warnings(command, target, names)
	return f.report(command, target.Path, names, changed)
}

// paths returns the files that kubectl would read.
func (f *kubeconfigFlags) paths() ([]string, error) {
	if f.path != "" && !strings.HasPrefix(f.path, "~/") {
		return []string{f.path}, nil
	}
	paths := slices.DeleteFunc(filepath.SplitList(os.Getenv("KUBECONFIG")), func(path string) bool { return path == "" })
	if f.path != "" || len(paths) == 0 {
		paths = []string{cmp.Or(f.path, "~/.kube/config")}
	}
	// Shells leave the tilde in --kubeconfig=~/file, and in a quoted variable.
	for i, path := range paths {
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			home, err := os.UserHomeDir()
			if err != nil {
				return nil, errors.New("this user has no home directory; name a file with --kubeconfig")
			}
			paths[i] = filepath.Join(home, rest)
		}
	}
	return paths, nil
}

func (f *kubeconfigFlags) lookUp(command *cobra.Command) (kubeconfig.Spec, kubeconfig.Names, error) {
	session, err := token.Open(command.Context(), f.identity(command, f.assumeRoleARN))
	if err != nil {
		return kubeconfig.Spec{}, kubeconfig.Names{}, err
	}
	cluster, err := describeCluster(command.Context(), session.Config, f.name)
	if err != nil {
		return kubeconfig.Spec{}, kubeconfig.Names{}, err
	}
	spec := kubeconfig.Spec{
		ClusterName:          f.name,
		Endpoint:             cluster.endpoint,
		CertificateAuthority: cluster.certificateAuthority,
		Region:               session.Config.Region,
		RoleARN:              f.roleARN,
		Profile:              f.profile,
		Command:              kubeconfig.Command(f.tokenCommand),
	}
	// The context should work from any shell, so it records the profile that found the
	// cluster. Keys in the environment outrank AWS_PROFILE, which then played no part.
	if spec.Profile == "" && os.Getenv("AWS_ACCESS_KEY_ID") == "" {
		spec.Profile = os.Getenv("AWS_PROFILE")
	}
	if f.proxy != nil {
		spec.ProxyURL = f.proxy.String()
	}
	user := cmp.Or(f.userAlias, cluster.arn)
	return spec, kubeconfig.Names{Cluster: cluster.arn, User: user, Context: cmp.Or(f.alias, user)}, nil
}

func (f *kubeconfigFlags) warnings(command *cobra.Command, target kubeconfig.Target, names kubeconfig.Names) {
	if _, err := exec.LookPath(f.tokenCommand); err != nil {
		warn(command, "kubectl will run %s for its tokens, but that is not on PATH; add its directory", f.tokenCommand)
	}
	if target.Overrider != "" {
		warn(command, "%s comes first in KUBECONFIG and sets the current context; run 'kubectl config use-context' with %q",
			target.Overrider, names.Context)
	}
	info, err := os.Stat(target.Path)
	if err == nil && netproxy.HasCredentials(f.proxy) && info.Mode()&0o044 != 0 && runtime.GOOS != "windows" {
		warn(command, "%s holds the proxy's password, and others can read it; give it mode 600", target.Path)
	}
}

func (f *kubeconfigFlags) report(command *cobra.Command, path string, names kubeconfig.Names, changed bool) error {
	if f.asJSON {
		return printJSON(command, map[string]any{
			"path": path, "changed": changed, "cluster": names.Cluster, "user": names.User, "context": names.Context,
		})
	}
	format := "Wrote context %s to %s\n"
	if !changed {
		format = "Context %s in %s is up to date\n"
	}
	_, err := fmt.Fprintf(command.OutOrStdout(), format, names.Context, path)
	return err
}
