package policy

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func cluster(partition, region, name string) Context {
	c := Context{Partition: partition, DNSSuffix: "amazonaws.com", Region: region, AccountID: "111122223333", ClusterName: name}
	if partition == "aws-cn" {
		c.DNSSuffix += ".cn"
	}
	c.ClusterARN = "arn:" + partition + ":eks:" + region + ":111122223333:cluster/" + name
	return c
}

func provider(c Context) string {
	return "arn:" + c.Partition + ":iam::111122223333:oidc-provider/oidc.eks." + c.Region + "." + c.DNSSuffix + "/id/" + c.ClusterName[:min(32, len(c.ClusterName))]
}

// documents returns every document for a cluster, by name. Those of trust end in trust.
func documents(t *testing.T, c Context, namespace, account string) map[string]string {
	t.Helper()
	queue := "arn:" + c.Partition + ":sqs:" + c.Region + ":111122223333:" + c.ClusterName
	all := map[string]string{
		"service trust":      ServiceTrust("eks.amazonaws.com", true),
		"pod identity trust": PodIdentityTrust(c.ClusterARN, namespace, account),
		"irsa trust":         IRSATrust(provider(c), namespace, account),
		"hybrid trust":       HybridNodesTrust(c),
		"hybrid":             HybridNodes(c).JSON(),
		"ipv6":               IPv6CNI(c.Partition).JSON(),
		"karpenter":          KarpenterController(c, "arn:"+c.Partition+":iam::111122223333:role/"+c.ClusterName, queue).JSON(),
		"auto mode tags":     AutoModeTags(c, "general").JSON(),
		"queue":              KarpenterQueue(c, queue).JSON(),
	}
	for _, w := range Workloads() {
		p, err := Preset(w.Name, c)
		if err != nil || w.HasInline() != (len(p.Statements) > 0) {
			t.Fatalf("%s: HasInline is %v, with %d statements and the error %v", w.Name, w.HasInline(), len(p.Statements), err)
		}
		if w.HasInline() {
			all[w.Name] = Document{p.Statements}.JSON()
		}
	}
	return all
}

func withKeys(c Context) Context {
	c.IPv6, c.KMSKeyARNs = true, []string{"arn:" + c.Partition + ":kms:" + c.Region + ":111122223333:key/1234abcd-12ab-34cd-56ef-1234567890ab"}
	return c
}

func TestTextIsExact(t *testing.T) {
	creation, err := os.ReadFile("testdata/creation-role-trust.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range [][2]string{
		// The first four were recorded from pulumi-eks 4.3.
		{ServiceTrust("eks.amazonaws.com", true), `{"Version":"2012-10-17","Statement":[{"Action":["sts:AssumeRole","sts:TagSession"],"Effect":"Allow","Principal":{"Service":["eks.amazonaws.com"]}}]}`},
		{ServiceTrust("ec2.amazonaws.com", false), `{"Version":"2012-10-17","Statement":[{"Action":["sts:AssumeRole"],"Effect":"Allow","Principal":{"Service":["ec2.amazonaws.com"]}}]}`},
		{CreationRoleTrust("aws-us-gov", "123456789012"), string(creation)},
		{compact(CreationRolePolicy()), `{"Statement":[{"Action":"eks:*","Effect":"Allow","Resource":"*"},{"Action":"iam:PassRole","Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}`},
		{Managed("aws-cn", "service-role/A"), "arn:aws-cn:iam::aws:policy/service-role/A"},
		{KarpenterEvents()[0].Pattern(), `{"detail-type":["AWS Health Event"],"source":["aws.health"]}`},
		{Document{[]Statement{{Effect: Deny, NotAction: []string{"a:b"}, NotResource: []string{`<"&">`}}}}.JSON(),
			`{"Version":"2012-10-17","Statement":[{"NotAction":["a:b"],"Effect":"Deny","NotResource":["<\"&\">"]}]}`},
	} {
		if diff := cmp.Diff(c[1], c[0]); diff != "" {
			t.Error(diff)
		}
	}
}

func TestDocumentsFitWithTheLongestNames(t *testing.T) {
	c := withKeys(cluster("aws-us-gov", "ap-southeast-7", strings.Repeat("c", 100)))
	for name, document := range documents(t, c, strings.Repeat("n", 63), strings.Repeat("s", 253)) {
		limit := MaxManagedSize
		switch {
		case strings.HasSuffix(name, "trust"):
			limit = MaxTrustSize
		case name == "karpenter":
			limit = MaxInlineSize
		}
		if t.Logf("%s: %d of %d", name, len(document), limit); len(document) > limit {
			t.Errorf("%s is too long", name)
		}
	}
}

func TestARNsFollowThePartition(t *testing.T) {
	partitions := regexp.MustCompile(`"arn:([^:]*):`)
	for partition, region := range map[string]string{"aws": "eu-west-1", "aws-cn": "cn-north-1", "aws-us-gov": "us-gov-west-1"} {
		for name, document := range documents(t, withKeys(cluster(partition, region, "blue")), "shop", "web") {
			for _, match := range partitions.FindAllStringSubmatch(document, -1) {
				if match[1] != partition {
					t.Errorf("%s in %s has %s", name, partition, match[0])
				}
			}
		}
	}
}

func TestLookupForgivesCaseAndListsTheChoices(t *testing.T) {
	if w, err := Lookup(" EBS-CSI "); err != nil || w.ServiceAccount != "ebs-csi-controller-sa" {
		t.Errorf("got %+v, %v", w, err)
	}
	if _, err := Preset("ebs", Context{}); err == nil || !strings.Contains(err.Error(), "ebs-csi, efs-csi") {
		t.Errorf("got %v", err)
	}
}
