package existing

import (
	"github.com/slipway-eks/slipway/internal/aws"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
)

// find returns the id by which the cluster can be read, or records why it cannot be. The
// engine would end the run at a read that fails, and say neither where it looked nor why.
func find(s *scope.Scope, name prop.Value[string]) prop.Value[string] {
	text, known := name.Known()
	switch arn := aws.ParseARN(text); {
	case !known:
		return name
	case text == "":
		s.Problems.Add(name, "is empty; give the cluster's name, as `aws eks list-clusters` shows it")
		return name
	case arn.Resource != "":
		s.Problems.Add(name, "is an ARN; give only the cluster's name, and an AWS provider for its account and region")
		return name
	}
	found := aws.LookUpCluster(s, name)
	later := prop.Unknown[string]().After(name)
	switch err := found.Node().Err; {
	case aws.IsNotFound(err) && s.Preview() && len(name.Node().Deps) > 0:
		// The resource that the name comes from may be the cluster, yet to be made.
		return later
	case aws.IsNotFound(err):
		s.Problems.Add(name, "EKS has no cluster %s in the region %s of the account %s; check the name, and the AWS provider's region and credentials",
			name, aws.Optional(aws.Region(s)), prop.At[string](aws.Optional(aws.LookUpCaller(s)), "accountId"))
	case err != nil:
		return aws.Needed(prop.Cast[string](found), "%s: cannot read the cluster %s; the AWS provider needs eks:DescribeCluster", name.Path(), name)
	case found.IsUnknown():
		return later
	case !prop.At[string](found, "endpoint").IsSet():
		s.Problems.Add(name, "the cluster %s has no endpoint, and its status is %s; wait until it is ACTIVE", name, prop.At[string](found, "status"))
	}
	return name
}

// profileOf returns the profile of the AWS provider that read the cluster, if it has one.
func profileOf(s *scope.Scope, cluster aws.Cluster) prop.Value[string] {
	if s.HasProvider("aws") {
		return s.ProviderOf(cluster.Resource).Text("profile").IfSet()
	}
	return s.Config("aws:profile").IfSet()
}

// oidcProviderARN returns the cluster's IAM OIDC provider, or "" if it has none or the
// caller may not list them. Whatever needs one says so.
func oidcProviderARN(s *scope.Scope, cluster aws.Cluster) prop.Value[string] {
	return prop.Then(cluster.IssuerURL().IfSet(), func(url string) prop.Value[string] {
		provider := scope.Invoke[any](s, "aws:iam/getOpenIdConnectProvider:getOpenIdConnectProvider", prop.Object{"url": url})
		arn := prop.At[string](provider, "arn")
		if err := arn.Node().Err; err != nil && !aws.IsNotFound(err) {
			// A look-up that is throttled once must not empty the trust policies that hold the ARN.
			before := scope.Previous[Outputs](s).Fields()
			return aws.Optional(arn).Else(before.OIDCProviderARN.If(before.OIDCProviderURL.Peek() == url))
		}
		return aws.Optional(arn)
	}).Or("")
}
