package cfn

import (
	"math/rand/v2"
	"os"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"go.yaml.in/yaml/v3"
)

// The files in testdata were recorded from pulumi-eks 4.3.
func TestTemplateIsThatOfPulumiEKS(t *testing.T) {
	const cluster = "c-eksCluster-cb97e6b"
	for file, s := range map[string]StackSpec{
		"by-core-nodes": {
			LaunchConfigurationName: "by-core-nodeLaunchConfiguration-d321128", DesiredCapacity: 2, MinSize: 1, MaxSize: 2,
			SubnetIDs: []string{"subnet-0000002a", "subnet-0000002b"}, Tags: Tags(cluster, nil), MinInstancesInService: 1,
		},
		"full-nodes": {
			LaunchConfigurationName: "full-nodeLaunchConfiguration-5c057e2", MaxSize: 9, SubnetIDs: []string{"subnet-0000002c"},
			Tags: Tags(cluster, map[string]string{"team": "web", "Name": "my-workers", "Env": "prod"}),
		},
	} {
		want, err := os.ReadFile("testdata/" + file + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		// Ordinary tags need no quotes, so correcting them updates no stack.
		for _, s.Corrected = range []bool{false, true} {
			if diff := cmp.Diff(string(want), CloudFormationTemplate(s)); diff != "" {
				t.Errorf("%s: %s", file, diff)
			}
		}
	}
}

func checkTag(t *testing.T, key, value string) {
	t.Helper()
	text := CloudFormationTemplate(StackSpec{LaunchConfigurationName: key, Tags: []Tag{{key, value}}, Corrected: true})
	var template struct {
		Resources map[string]struct {
			Properties map[string]any `yaml:"Properties"`
		} `yaml:"Resources"`
	}
	if err := yaml.Unmarshal([]byte(text), &template); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	got := template.Resources["NodeGroup"].Properties
	want := []any{key, []any{map[string]any{"Key": key, "Value": value, "PropagateAtLaunch": "true"}}}
	if diff := cmp.Diff(want, []any{got["LaunchConfigurationName"], got["Tags"]}); diff != "" {
		t.Fatal(diff)
	}
}

func TestCorrectedTagsStayText(t *testing.T) {
	pieces := []string{"", "a", " ", ": ", " #", "\n", "'", `"`, "!Ref ", "*", "{", "010", "1.10", "true", "null", "%s", "é", "\t"}
	r := rand.New(rand.NewPCG(1, 2))
	text := func() string { return pieces[r.IntN(len(pieces))] + pieces[r.IntN(len(pieces))] + pieces[r.IntN(2)] }
	for range 500 {
		checkTag(t, text(), text())
	}
}

func FuzzCorrectedTag(f *testing.F) {
	f.Add("a: b", "!Ref x\n- y")
	f.Fuzz(func(t *testing.T, key, value string) {
		if utf8.ValidString(key) && utf8.ValidString(value) {
			checkTag(t, key, value)
		}
	})
}

func TestFaultsAreTagsThatChange(t *testing.T) {
	for value, want := range map[string]bool{
		"web": false, "true": false, "42": false, "a:b": false, "-a": false, "y": false, "'1.10'": false,
		"": true, "1.10": true, "010": true, "yes": true, "a: b": true, "a #b": true, "!Ref x": true, " a": true, "a\nb": true, "[a]": true,
	} {
		s := StackSpec{Tags: []Tag{{"k", value}}}
		if got := len(Faults(s)) > 0; got != want {
			t.Errorf("%q: got %v", value, got)
		}
		if s.Corrected = true; Faults(s) != nil {
			t.Errorf("%q is a fault when corrected", value)
		}
	}
}
