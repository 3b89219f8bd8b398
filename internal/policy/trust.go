package policy

import "strings"

func trust(principalType, principal, stsActions string) Statement {
	return Statement{Effect: Allow, Action: actions("sts", stsActions), Principal: Principal{principalType: {principal}}}
}

func only(s Statement) string { return Document{[]Statement{s}}.JSON() }

// ServiceTrust lets a service, such as eks.amazonaws.com, assume a role.
func ServiceTrust(service string, tagSession bool) string {
	if tagSession {
		return only(trust("Service", service, "AssumeRole TagSession"))
	}
	return only(trust("Service", service, "AssumeRole"))
}

// PodIdentityTrust lets one service account of one cluster assume a role through Pod
// Identity. It tests session tags, so the association must not disable them.
func PodIdentityTrust(clusterARN, namespace, serviceAccount string) string {
	return only(trust("Service", "pods.eks.amazonaws.com", "AssumeRole TagSession").
		when("StringEquals", requestTag+"eks-cluster-arn", clusterARN).
		when("StringEquals", requestTag+"kubernetes-namespace", namespace).
		when("StringEquals", requestTag+"kubernetes-service-account", serviceAccount))
}

// IRSATrust lets a service account assume a role with a token from the cluster's OIDC
// provider. The namespace and the service account may hold the wildcards * and ?.
func IRSATrust(providerARN, namespace, serviceAccount string) string {
	// The provider is named after the issuer's URL, without the scheme.
	_, issuer, _ := strings.Cut(providerARN, ":oidc-provider/")
	subject, operator := "system:serviceaccount:"+namespace+":"+serviceAccount, "StringEquals"
	if strings.ContainsAny(subject, "*?") {
		operator = "StringLike"
	}
	return only(trust("Federated", providerARN, "AssumeRoleWithWebIdentity").
		when("StringEquals", issuer+":aud", "sts.amazonaws.com").
		when(operator, issuer+":sub", subject))
}

// CreationRoleTrust lets an account assume the role of a ClusterCreationRoleProvider.
// Running stacks hold this text, indentation and all.
func CreationRoleTrust(partition, accountID string) string {
	return `{
            "Version": "2012-10-17",
            "Statement": [
                {
                "Effect": "Allow",
                "Principal": {
                    "AWS": "arn:` + partition + `:iam::` + accountID + `:root"
                },
                "Action": "sts:AssumeRole"
                }
            ]
        }`
}

// CreationRolePolicy is what that role may do. Running stacks hold it as an object,
// not as text.
func CreationRolePolicy() map[string]any {
	return map[string]any{"Version": version, "Statement": []any{
		map[string]any{"Effect": Allow, "Action": "eks:*", "Resource": "*"},
		map[string]any{"Effect": Allow, "Action": "iam:PassRole", "Resource": "*"},
	}}
}
