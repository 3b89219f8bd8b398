package policy

import (
	"strings"
	"testing"
)

type keys = map[string]string

// Each request is what cluster NAME does with its own things.
func TestOneClustersRoleIsOfNoUseToAnother(t *testing.T) {
	const (
		ec2      = "arn:aws:ec2:eu-west-1:111122223333:"
		balancer = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:"
		profile  = "arn:aws:iam::111122223333:instance-profile/p"
		own      = "arn:aws:eks:eu-west-1:111122223333:cluster/NAME"
		issuer   = "oidc.eks.eu-west-1.amazonaws.com/id/NAME"
	)
	marked := keys{"aws:ResourceTag/elbv2.k8s.aws/cluster": "NAME"}
	node := keys{"aws:ResourceTag/kubernetes.io/cluster/NAME": "owned", "aws:ResourceTag/karpenter.sh/nodepool": "p"}
	newNode := keys{
		"aws:RequestTag/kubernetes.io/cluster/NAME": "owned", "aws:RequestTag/eks:eks-cluster-name": "NAME",
		"aws:RequestTag/karpenter.sh/nodepool": "p", "ec2:CreateAction": "CreateFleet",
	}
	blue := documents(t, cluster("aws", "eu-west-1", "blue"), "shop", "web")
	for _, c := range []struct {
		document string
		request
	}{
		{"pod identity trust", request{"pods.eks.amazonaws.com", "sts:TagSession", "", keys{
			"aws:RequestTag/eks-cluster-arn": own, "aws:RequestTag/kubernetes-namespace": "shop", "aws:RequestTag/kubernetes-service-account": "web",
		}}},
		{"irsa trust", request{"arn:aws:iam::111122223333:oidc-provider/" + issuer, "sts:AssumeRoleWithWebIdentity", "", keys{
			issuer + ":aud": "sts.amazonaws.com", issuer + ":sub": "system:serviceaccount:shop:web",
		}}},
		{"hybrid", request{"", "eks:DescribeCluster", own, nil}},
		{"hybrid", request{"", "ssm:DeregisterManagedInstance", "arn:aws:ssm:eu-west-1:111122223333:managed-instance/mi-1", keys{"ssm:resourceTag/EKSClusterARN": own}}},
		{"cluster-autoscaler", request{"", "autoscaling:SetDesiredCapacity", "group", node}},
		{"cluster-autoscaler", request{"", "eks:DescribeNodegroup", "arn:aws:eks:eu-west-1:111122223333:nodegroup/NAME/g/1", nil}},
		{"load-balancer-controller", request{"", "elasticloadbalancing:CreateLoadBalancer", "new", keys{"aws:RequestTag/elbv2.k8s.aws/cluster": "NAME"}}},
		{"load-balancer-controller", request{"", "elasticloadbalancing:DeleteLoadBalancer", balancer + "loadbalancer/app/a/1", marked}},
		{"load-balancer-controller", request{"", "elasticloadbalancing:CreateListener", balancer + "loadbalancer/app/a/1", marked}},
		{"load-balancer-controller", request{"", "elasticloadbalancing:RegisterTargets", balancer + "targetgroup/a/1", marked}},
		{"load-balancer-controller", request{"", "elasticloadbalancing:RemoveTags", balancer + "listener/app/a/1/2", marked}},
		{"load-balancer-controller", request{"", "ec2:AuthorizeSecurityGroupIngress", ec2 + "security-group/sg-1", marked}},
		{"load-balancer-controller", request{"", "ec2:DeleteTags", ec2 + "security-group/sg-1", marked}},
		{"karpenter", request{"", "ec2:CreateFleet", ec2 + "instance/*", newNode}},
		{"karpenter", request{"", "ec2:CreateTags", ec2 + "volume/*", newNode}},
		{"karpenter", request{"", "ec2:RunInstances", ec2 + "launch-template/lt-1", node}},
		{"karpenter", request{"", "ec2:TerminateInstances", ec2 + "instance/i-1", node}},
		{"karpenter", request{"", "iam:PassRole", "arn:aws:iam::111122223333:role/NAME", keys{"iam:PassedToService": "ec2.amazonaws.com"}}},
		{"karpenter", request{"", "iam:DeleteInstanceProfile", profile, keys{
			"aws:ResourceTag/kubernetes.io/cluster/NAME": "owned", "aws:ResourceTag/topology.kubernetes.io/region": "eu-west-1",
			"aws:ResourceTag/karpenter.k8s.aws/ec2nodeclass": "c",
		}}},
		{"auto mode tags", request{"", "ec2:CreateFleet", ec2 + "fleet/*", keys{
			"aws:RequestTag/eks:eks-cluster-name": "NAME", "aws:RequestTag/eks:kubernetes-node-class-name": "general",
		}}},
		{"karpenter", request{"", "sqs:ReceiveMessage", "arn:aws:sqs:eu-west-1:111122223333:NAME", nil}},
	} {
		for name, want := range map[string]string{"blue": Allow, "green": "", "blue2": ""} {
			fill := strings.NewReplacer("NAME", name).Replace
			r := request{fill(c.principal), c.action, fill(c.resource), keys{}}
			for key, value := range c.keys {
				r.keys[fill(key)] = fill(value)
			}
			if got := decide(t, blue[c.document], r); got != want {
				t.Errorf("blue's %s on %s for %s: got %q, want %q", c.document, c.action, name, got, want)
			}
		}
	}
}

func TestTrustAdmitsOnlyItsServiceAccount(t *testing.T) {
	c := cluster("aws", "eu-west-1", "blue")
	const issuer = "oidc.eks.eu-west-1.amazonaws.com/id/blue"
	byPodIdentity := func(namespace, account string) request {
		return request{"pods.eks.amazonaws.com", "sts:AssumeRole", "", keys{
			"aws:RequestTag/eks-cluster-arn": c.ClusterARN, "aws:RequestTag/kubernetes-namespace": namespace, "aws:RequestTag/kubernetes-service-account": account,
		}}
	}
	byToken := func(audience, subject string) request {
		return request{provider(c), "sts:AssumeRoleWithWebIdentity", "", keys{issuer + ":aud": audience, issuer + ":sub": "system:serviceaccount:" + subject}}
	}
	pod, exact, wild := PodIdentityTrust(c.ClusterARN, "shop", "web"), IRSATrust(provider(c), "shop", "web"), IRSATrust(provider(c), "shop", "*")
	for _, c := range []struct {
		name, document string
		request        request
		want           string
	}{
		{"its own pod", pod, byPodIdentity("shop", "web"), Allow},
		{"a pod of another account", pod, byPodIdentity("shop", "web2"), ""},
		{"a pod of another namespace", pod, byPodIdentity("dev", "web"), ""},
		{"its own token", exact, byToken("sts.amazonaws.com", "shop:web"), Allow},
		{"another account's token", exact, byToken("sts.amazonaws.com", "shop:web2"), ""},
		{"a token for another audience", exact, byToken("vault", "shop:web"), ""},
		{"a wildcard in its namespace", wild, byToken("sts.amazonaws.com", "shop:any"), Allow},
		{"a wildcard in another", wild, byToken("sts.amazonaws.com", "shop2:any"), ""},
	} {
		if got := decide(t, c.document, c.request); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestPermissionsEndWhereTheyShould(t *testing.T) {
	const (
		zone  = "arn:aws-cn:route53:::hostedzone/"
		queue = "arn:aws-cn:sqs:cn-north-1:111122223333:blue"
		group = "arn:aws-cn:ec2:cn-north-1:111122223333:security-group/sg-1"
		types = "route53:ChangeResourceRecordSetsRecordTypes"
	)
	c := withKeys(cluster("aws-cn", "cn-north-1", "blue"))
	c.HostedZoneARNs = []string{zone + "Z1"}
	all := documents(t, c, "shop", "web")
	event := func(account, secure string) request {
		return request{"events.amazonaws.com", "sqs:SendMessage", queue, keys{"aws:SourceArn": "arn:aws-cn:events:cn-north-1:" + account + ":rule/r", "aws:SecureTransport": secure}}
	}
	for _, c := range []struct {
		name, document string
		request        request
		want           string
	}{
		{"its zone", "external-dns", request{"", "route53:ChangeResourceRecordSets", zone + "Z1", nil}, Allow},
		{"another zone", "external-dns", request{"", "route53:ChangeResourceRecordSets", zone + "Z2", nil}, ""},
		{"a challenge", "cert-manager", request{"", "route53:ChangeResourceRecordSets", zone + "Z1", keys{types: "TXT"}}, Allow},
		{"an address record", "cert-manager", request{"", "route53:ChangeResourceRecordSets", zone + "Z1", keys{types: "TXT,A"}}, ""},
		{"its key", "ebs-csi", request{"", "kms:GenerateDataKeyWithoutPlaintext", c.KMSKeyARNs[0], nil}, Allow},
		{"a grant to itself", "ebs-csi", request{"", "kms:CreateGrant", c.KMSKeyARNs[0], nil}, ""},
		{"another cluster's volume", "ebs-csi", request{"", "ec2:DeleteVolume", "v", keys{"aws:ResourceTag/KubernetesCluster": "green"}}, Deny},
		{"its own volume is left to AWS's policy", "ebs-csi", request{"", "ec2:DeleteVolume", "v", keys{"aws:ResourceTag/KubernetesCluster": "blue"}}, ""},
		{"so is an unmarked one", "ebs-csi", request{"", "ec2:DeleteVolume", "v", nil}, ""},
		{"IPv6 addresses", "vpc-cni", request{"", "ec2:AssignIpv6Addresses", "eni", nil}, Allow},
		{"a rule for the nodes' group", "load-balancer-controller", request{"", "ec2:AuthorizeSecurityGroupIngress", group, nil}, Allow},
		{"deleting the nodes' group", "load-balancer-controller", request{"", "ec2:DeleteSecurityGroup", group, nil}, ""},
		{"claiming the nodes' group", "load-balancer-controller", request{"", "ec2:CreateTags", group, keys{"aws:RequestTag/elbv2.k8s.aws/cluster": "blue"}}, ""},
		{"EC2 by its name in China", "karpenter", request{"", "iam:PassRole", "arn:aws-cn:iam::111122223333:role/blue", keys{"iam:PassedToService": "ec2.amazonaws.com.cn"}}, Allow},
		{"the account's events", "queue", event("111122223333", "true"), Allow},
		{"another account's events", "queue", event("444455556666", "true"), ""},
		{"events without TLS", "queue", event("111122223333", "false"), Deny},
	} {
		if got := decide(t, all[c.document], c.request); got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.document, c.name, got, c.want)
		}
	}
}
