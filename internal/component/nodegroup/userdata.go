package nodegroup

import (
	"fmt"
	"slices"

	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/component/inspect"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

// A signal names the CloudFormation stack that a node reports to, if any.
type signal struct{ stack, region prop.Value[string] }

// spec reads all that the user data is made from. A partial one leaves the cluster, the
// labels and the taints to EKS, and so is known before the cluster exists.
func (l *launch) spec(r *prop.Reader, name string, partial bool) userdata.Spec {
	spec := userdata.Spec{
		Kind: l.kind, OS: l.os.Get(r), GroupName: name, Partial: partial, Corrected: l.c.Defaults.Corrected,
		KubeletExtraArgs: l.kubeletArgs.Get(r), BootstrapExtraArgs: l.bootstrapArgs.Get(r), Script: l.NodeUserData.Get(r),
		BottlerocketSettings: l.BottlerocketSettings.Get(r), KubeletConfig: l.KubeletConfig.Get(r),
	}
	for _, part := range l.NodeadmExtraOptions.Get(r) {
		spec.NodeadmParts = append(spec.NodeadmParts, userdata.Part{ContentType: part.ContentType.Get(r), Content: part.Content.Get(r)})
	}
	if !partial {
		cluster := l.c.Cluster
		spec.Labels, spec.Taints = l.Labels.Get(r), l.taints(r)
		spec.Cluster = userdata.Cluster{
			Name: cluster.Name().Get(r), Endpoint: cluster.Text("endpoint").Get(r),
			CertificateAuthority: cluster.CertificateAuthority().Get(r), ServiceCIDR: cluster.ServiceCIDR().Get(r),
		}
	}
	return spec
}

// userData returns the user data as text.
func (l *launch) userData(s *scope.Scope, partial bool, to signal) prop.Value[string] {
	return l.wholeUserData.IfSet().Else(prop.Compute(func(r *prop.Reader) (string, error) {
		spec := l.spec(r, s.Name, partial)
		spec.StackName, spec.Region = to.stack.Get(r), to.region.Get(r)
		if r.Unknown() {
			return "", nil
		}
		text, err := userdata.Render(spec)
		if err != nil {
			return "", fmt.Errorf("writing the user data: %w", err)
		}
		return text, nil
	}))
}

// checkUserData judges the inputs that are known so far.
func (l *launch) checkUserData(s *scope.Scope, partial bool) {
	if l.wholeUserData.IsSet() || l.os.IsUnknown() {
		return
	}
	spec := l.spec(new(prop.Reader), s.Name, partial)
	for i, part := range slices.Backward(l.NodeadmExtraOptions.Peek()) {
		if part.ContentType.IsUnknown() || part.Content.IsUnknown() {
			spec.NodeadmParts = slices.Delete(spec.NodeadmParts, i, i+1)
		}
	}
	for _, problem := range userdata.Problems(spec) {
		s.Problems.AddAt(inspect.Beside(l.Labels, problem.Input), "%s", problem.Problem)
	}
	for _, fault := range userdata.Faults(spec) {
		l.warnOf(s, fault)
	}
}

func (l *launch) warnOf(s *scope.Scope, fault userdata.Fault) {
	s.Problems.Record(prop.Problem{Severity: prop.Warning, Path: inspect.Beside(l.Labels, fault.Input), Message: fault.Problem + "; or " + core.UseEdition})
}
