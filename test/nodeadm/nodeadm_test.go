// Package nodeadm_test checks AL2023 user data against the types of nodeadm, which
// reads it on a node. It is a module of its own to keep Kubernetes out of the plugin's.
package nodeadm_test

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"testing"

	"github.com/awslabs/amazon-eks-ami/nodeadm/api/v1alpha1"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/runtime/serializer/json"

	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// decode returns the spec of each NodeConfig part. An unknown or repeated field, a
// wrong type, kind or version is an error.
func decode(document string) ([]v1alpha1.NodeConfigSpec, error) {
	scheme := runtime.NewScheme()
	if err := v1alpha1.AddToScheme(scheme); err != nil {
		return nil, err
	}
	decoder := kjson.NewSerializerWithOptions(kjson.DefaultMetaFactory, scheme, scheme, kjson.SerializerOptions{Yaml: true, Strict: true})

	message, err := mail.ReadMessage(strings.NewReader(document))
	if err != nil {
		return nil, err
	}
	_, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	if err != nil {
		return nil, err
	}
	var specs []v1alpha1.NodeConfigSpec
	for reader := multipart.NewReader(message.Body, parameters["boundary"]); ; {
		part, err := reader.NextRawPart()
		if errors.Is(err, io.EOF) {
			return specs, nil
		}
		if err != nil {
			return nil, err
		}
		if part.Header.Get("Content-Type") != "application/node.eks.aws" {
			continue
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, err
		}
		object, _, err := decoder.Decode(content, nil, nil)
		if err != nil {
			return nil, err
		}
		specs = append(specs, object.(*v1alpha1.NodeConfig).Spec)
	}
}

func TestNodeadmReadsWhatWasMeant(t *testing.T) {
	certificate := []byte(strings.Repeat("certificate ", 90))
	cluster := v1alpha1.ClusterDetails{
		Name: "1e3", CertificateAuthority: certificate, CIDR: "fd12:3456::/108",
		APIServerEndpoint: "https://0123456789ABCDEF0123456789ABCDEF.gr7.ap-southeast-2.eks.amazonaws.com",
	}
	config := map[string]runtime.RawExtension{
		"maxPods":      {Raw: json.RawMessage(`58`)},
		"evictionHard": {Raw: json.RawMessage(`{"memory.available":"100"}`)},
	}
	whole := []v1alpha1.NodeConfigSpec{{Cluster: cluster}, {Kubelet: v1alpha1.KubeletOptions{
		Config: config, Flags: []string{"--v", "2", "--node-labels=on=true", "--register-with-taints=gpu:NoSchedule"},
	}}}
	for _, c := range []struct {
		name               string
		kind               userdata.Kind
		corrected, partial bool
		want               []v1alpha1.NodeConfigSpec
	}{
		{"as pulumi-eks writes it", userdata.LaunchTemplate, false, false, whole},
		{"corrected", userdata.Managed, true, false, whole},
		{"with a signal", userdata.CloudFormation, true, false, whole},
		{"partial", userdata.Managed, true, true, []v1alpha1.NodeConfigSpec{{Kubelet: v1alpha1.KubeletOptions{Config: config, Flags: []string{"--v", "2"}}}}},
	} {
		t.Run(c.name, func(t *testing.T) {
			text, err := userdata.Render(userdata.Spec{
				Kind: c.kind, OS: ami.AL2023, Corrected: c.corrected, Partial: c.partial,
				Cluster: userdata.Cluster{
					Name: cluster.Name, Endpoint: cluster.APIServerEndpoint, ServiceCIDR: cluster.CIDR,
					CertificateAuthority: base64.StdEncoding.EncodeToString(certificate),
				},
				Labels: map[string]string{"on": "true"}, Taints: []userdata.Taint{{Key: "gpu", Effect: "NoSchedule"}},
				KubeletExtraArgs: "--v 2", Script: "echo é",
				KubeletConfig: map[string]any{"maxPods": 58.0, "evictionHard": map[string]any{"memory.available": "100"}},
			})
			if err != nil {
				t.Fatal(err)
			}
			got, err := decode(text)
			if diff := cmp.Diff(c.want, got); diff != "" || err != nil {
				t.Errorf("%v %s", err, diff)
			}
			if _, err := decode(strings.Replace(text, "flags:", "Flags:", 1)); err == nil {
				t.Error("the decoder takes a misspelt field, so it proves little")
			}
		})
	}
}
