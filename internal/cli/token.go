package cli

import (
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/slipway-eks/slipway/internal/token"
)

func newToken() *cobra.Command {
	var flags clusterFlags
	command := &cobra.Command{
		Use:   "token --cluster-name NAME",
		Short: "Print a token for a cluster, as a kubeconfig's exec command",
		Long: `Print a bearer token for an EKS cluster, as an ExecCredential in JSON.

It stands in for 'aws eks get-token', finds credentials as the AWS SDKs do, and
answers in the API version that the Kubernetes client asks for.`,
		Example:           "  slipway token --cluster-name prod --region us-west-2",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	flags.register(command)
	command.RunE = func(*cobra.Command, []string) error {
		if err := flags.check().orNil(); err != nil {
			return err
		}
		apiVersion, err := token.APIVersion(os.Getenv(token.ExecInfoVariable))
		if err != nil {
			return err
		}
		session, err := token.Open(command.Context(), flags.identity(command, flags.roleARN))
		if err != nil {
			return err
		}
		signed, err := token.Sign(command.Context(), session.Credentials, session.Config.Region, flags.name, time.Now())
		if err != nil {
			return err
		}
		return printJSON(command, signed.ExecCredential(apiVersion))
	}
	return command
}
