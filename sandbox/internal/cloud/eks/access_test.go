package eks

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway-eks/slipway/sandbox/internal/cloud/awsapi"
	"github.com/slipway-eks/slipway/sandbox/internal/cloud/kube"
)

func newEntry(body string) call { return post("access-entries", body) }

func grant(role, policy, scope string) call {
	return post(entryPath(role)+"/access-policies", "policyArn: arn:aws:eks::aws:cluster-access-policy/"+policy+", accessScope: "+scope)
}

func TestAccessEntryRules(t *testing.T) {
	const foreign = "principalArn: arn:aws:iam::999999999999:role/team"
	checkAfter(t, []call{newCluster("")}, []verdict{{newEntry(""), badRequest, "authentication mode"}})
	checkAfter(t, []call{newCluster(withEntries), newGroup("")}, []verdict{
		{newEntry(foreign), accepted, ""},
		{newEntry("principalArn: " + iam + "user/creator"), taken, "already in use"},
		{newEntry("principalArn: " + iam + "role/ec2, type: EC2_LINUX"), taken, "already in use"},
		{newEntry("principalArn: arn:aws:sts::123456789012:assumed-role/team/me"), badParameter, "IAM role or user"},
		{newEntry("principalArn: " + iam + "role/aws-service-role/eks.amazonaws.com/r"), badParameter, "service-linked"},
		{newEntry("type: EC2_LINUX"), accepted, ""},
		{newEntry("type: LINUX"), badParameter, "not a type"},
		{newEntry("type: EC2_LINUX, " + foreign), badParameter, "own account"},
		{newEntry("type: EC2_LINUX, principalArn: " + iam + "user/me"), badParameter, "needs a role"},
		{newEntry("type: EC2_LINUX, kubernetesGroups: [nodes]"), badParameter, "neither"},
		{newEntry("username: 'team:{{SessionName}}'"), accepted, ""},
		{newEntry("username: 'team-{{SessionName}}'"), badParameter, "colon"},
		{newEntry("username: 'eks:me'"), badParameter, "reserved prefix"},
		{newEntry("kubernetesGroups: ['system:masters']"), badParameter, "cannot start with system:"},
	})
}

func TestAccessPolicyRules(t *testing.T) {
	const view = "AmazonEKSViewPolicy"
	checkAfter(t, []call{newCluster(withEntries), newEntry(""), newGroup("")}, []verdict{
		{grant("team", view, "{type: namespace, namespaces: [apps]}"), accepted, ""},
		{grant("team", view, "{type: namespace}"), badParameter, "needs namespaces"},
		{grant("team", view, "{type: cluster, namespaces: [apps]}"), badParameter, "takes none"},
		{grant("team", "AdministratorAccess", "{type: cluster}"), badParameter, "not an EKS access policy"},
		{post(entryPath("team")+"/access-policies", "policyArn: arn:aws:iam::aws:policy/"+view), badParameter, "not an EKS access policy"},
		{grant("ec2", view, "{type: cluster}"), badParameter, "cannot have access policies"},
		{grant("other", view, "{type: cluster}"), absent, "No access entry"},
	})
}

func TestEKSRegistersANodeRoleForAsLongAsAGroupHasIt(t *testing.T) {
	f := newFixture(t)
	f.do(newCluster(""), newGroup(""), newGroup("nodegroupName: second"),
		post("update-config", "accessConfig: {authenticationMode: API_AND_CONFIG_MAP}"), remove("node-groups/second"))
	f.expect(get(entryPath("ec2")), "accessEntry.type", "EC2_LINUX")
	f.do(remove("node-groups/g"))
	f.expect(get("access-entries"), "accessEntries", "['"+iam+"user/creator']")
}

func TestWhatAnIdentityGets(t *testing.T) {
	const creator, session = iam + "user/creator", "arn:aws:sts::123456789012:assumed-role/team/me"
	for _, c := range []struct {
		name, identity string
		scene          []call
		want           kube.Access
	}{
		{"the creator is an administrator unseen", creator, []call{newCluster("")},
			kube.Access{User: &kube.User{Name: "kubernetes-admin", Groups: []string{"system:masters"}}}},
		{"others are left to aws-auth", session, []call{newCluster("")}, kube.Access{ConsultConfigMap: true}},
		{"the mode API ignores aws-auth", session, []call{newCluster(withEntries)}, kube.Access{}},
		{"a creator who declined gets nothing", creator,
			[]call{newCluster("accessConfig: {authenticationMode: API, bootstrapClusterCreatorAdminPermissions: false}")}, kube.Access{}},
		{"a session matches its role, path and all", session,
			[]call{
				newCluster(withEntries), newEntry("principalArn: " + iam + "role/org/team, username: dev"),
				grant("org/team", "AmazonEKSEditPolicy", "{type: namespace, namespaces: [apps]}"),
			},
			kube.Access{User: &kube.User{Name: "dev"}, Grants: []kube.Grant{{ClusterRole: "edit", Namespaces: []string{"apps"}}}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			f.do(c.scene...)
			got := owner{f.Service, f.clusters["arn:aws:eks:us-west-2:123456789012:cluster/c"]}.Access(awsapi.ParseARN(c.identity))
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}
