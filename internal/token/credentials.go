package token

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials/ec2rolecreds"
	"github.com/aws/aws-sdk-go-v2/credentials/processcreds"
	"github.com/aws/aws-sdk-go-v2/credentials/ssocreds"
	"github.com/aws/aws-sdk-go-v2/credentials/stscreds"
	"github.com/aws/aws-sdk-go-v2/service/sts"
	"github.com/aws/smithy-go"
)

const (
	// sessionName is the AWS CLI's. Clusters put it into Kubernetes user names, so
	// another would make a switch of token command lose its RBAC bindings.
	sessionName = "EKSGetTokenAuth"
	// requestTimeout bounds one attempt at a call; the SDK would wait for ever.
	requestTimeout = 10 * time.Second
)

// Identity says as whom to act. Empty fields follow the environment and ~/.aws.
type Identity struct {
	Region  string
	Profile string
	// RoleARN is assumed with the credentials that the other fields lead to.
	RoleARN string
	// MFACode is asked for a code when the profile has an mfa_serial.
	MFACode func() (string, error)
}

// Session is an identity whose credentials have been found.
type Session struct {
	// Config makes SDK clients, and names the region.
	Config      aws.Config
	Credentials aws.Credentials
}

// Open finds credentials by the AWS SDK's chain. Its errors name the remedy.
func Open(ctx context.Context, id Identity) (Session, error) {
	if err := spreadEndpoint(); err != nil {
		return Session{}, err
	}
	cfg, err := load(ctx, id)
	if err != nil {
		return Session{}, err
	}
	credentials, err := cfg.Credentials.Retrieve(ctx)
	if err != nil {
		return Session{}, explain(err, cfg, id.Profile)
	}
	if id.RoleARN == "" {
		return Session{cfg, credentials}, nil
	}
	role := stscreds.NewAssumeRoleProvider(sts.NewFromConfig(cfg), id.RoleARN, func(o *stscreds.AssumeRoleOptions) {
		o.RoleSessionName = sessionName
		o.Duration = time.Hour // the longest that every role, chained or not, allows
	})
	cfg.Credentials = aws.NewCredentialsCache(role)
	if credentials, err = cfg.Credentials.Retrieve(ctx); err != nil {
		var refusal smithy.APIError
		if errors.As(err, &refusal) && refusal.ErrorCode() == "AccessDenied" {
			return Session{}, fmt.Errorf("assuming %s: %w; check the role's trust policy, and that you may call sts:AssumeRole", id.RoleARN, refusal)
		}
		return Session{}, fmt.Errorf("assuming %s: %w; check your credentials, and that STS can be reached", id.RoleARN, Cause(err))
	}
	return Session{cfg, credentials}, nil
}

// spreadEndpoint gives AWS_ENDPOINT_URL to the services of the credential chain by name.
// The SDK makes their clients before it reads that variable, so they would call AWS itself.
func spreadEndpoint() error {
	const general = "AWS_ENDPOINT_URL"
	for _, own := range []string{general + "_STS", general + "_SSO", general + "_SSO_OIDC"} {
		if os.Getenv(general) != "" && os.Getenv(own) == "" {
			if err := os.Setenv(own, os.Getenv(general)); err != nil {
				return err
			}
		}
	}
	return nil
}

func load(ctx context.Context, id Identity) (aws.Config, error) {
	cfg, err := config.LoadDefaultConfig(ctx,
		config.WithRegion(id.Region),
		config.WithSharedConfigProfile(id.Profile),
		config.WithHTTPClient(awshttp.NewBuildableClient().WithTimeout(requestTimeout)),
		config.WithAssumeRoleCredentialOptions(func(o *stscreds.AssumeRoleOptions) { o.TokenProvider = id.MFACode }),
	)
	var missing config.SharedConfigProfileNotExistError
	switch {
	case errors.As(err, &missing):
		return cfg, fmt.Errorf("the AWS profile %q does not exist; add it to ~/.aws/config, or name another with --profile or AWS_PROFILE", missing.Profile)
	case err != nil:
		return cfg, fmt.Errorf("reading the AWS settings: %w; check ~/.aws/config and the AWS_ variables", err)
	case cfg.Region == "":
		return cfg, errors.New("no AWS region is set; pass --region, set AWS_REGION, or give the profile a region")
	}
	// The region becomes part of a host name.
	region := strings.ToLower(strings.TrimSpace(cfg.Region))
	if !regexp.MustCompile(`^[a-z]+(-[a-z]+)+-[0-9]+$`).MatchString(region) {
		return cfg, fmt.Errorf("%.100q is not an AWS region; give one such as us-west-2", cfg.Region)
	}
	if region != cfg.Region { // The credential providers have already taken the untidy one.
		id.Region = region
		return load(ctx, id)
	}
	return cfg, nil
}

func explain(err error, cfg aws.Config, profile string) error {
	var process *processcreds.ProviderError
	var sso *ssocreds.InvalidTokenError
	switch {
	case errors.As(err, &process) && strings.Contains(process.Error(), "parse failed"):
		// The SDK's message quotes the output, secret key and all.
		return errors.New("the profile's credential_process did not print credentials in JSON; run it yourself to see what it prints")
	case errors.As(err, &process):
		return fmt.Errorf("%w; run the profile's credential_process yourself to see why", process.Err)
	case errors.As(err, &sso), aws.IsCredentialsProvider(cfg.Credentials, (*ssocreds.Provider)(nil)):
		login := "aws sso login"
		if profile != "" {
			login += " --profile " + profile
		}
		return fmt.Errorf("getting credentials from IAM Identity Center: %w; run `%s`", Cause(err), login)
	case aws.IsCredentialsProvider(cfg.Credentials, (*ec2rolecreds.Provider)(nil)): // the end of the chain
		return errors.New("no AWS credentials were found; pass --profile, set AWS_PROFILE, or set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	return fmt.Errorf("getting AWS credentials: %w; check the profile and the AWS_ variables", Cause(err))
}

// Cause strips the SDK's account of its own layers from err, when AWS's answer or a
// network failure lies beneath it.
func Cause(err error) error {
	var refusal smithy.APIError
	if errors.As(err, &refusal) {
		return refusal
	}
	var network *url.Error
	if errors.As(err, &network) {
		return network
	}
	return err
}
