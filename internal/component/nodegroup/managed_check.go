package nodegroup

import (
	"github.com/slipway-eks/slipway/internal/ami"
	"github.com/slipway-eks/slipway/internal/component/core"
	"github.com/slipway-eks/slipway/internal/prop"
	"github.com/slipway-eks/slipway/internal/scope"
	"github.com/slipway-eks/slipway/internal/userdata"
)

func (g *managed) check(s *scope.Scope) {
	args := g.args
	g.launch.check(s)
	g.checkRole(s)
	g.checkSubnets(s)
	g.checkEFA(s)
	s.Problems.Conflict(args.Name.IfSet(), args.NamePrefix.IfSet())
	s.Problems.Conflict(args.AMIID.IfSet(), args.AMIType.IfSet())
	s.Problems.Conflict(args.LaunchTemplate, g.templateInputs()...)
	s.Problems.Conflict(g.wholeUserData.IfSet(), g.kubeletArgs.IfSet(), g.bootstrapArgs.IfSet(), g.BottlerocketSettings, g.NodeadmExtraOptions,
		g.KubeletConfig, g.NodeUserData.IfSet())
	s.Problems.Conflict(args.IMDSv2, args.MetadataOptions.Fields().HTTPTokens)
	for _, taint := range prop.Items(args.Taints) {
		effect := taint.Fields().Effect
		if _, ok := userdata.KubeletEffect(effect.Peek()); !ok && !effect.IsUnknown() {
			s.Problems.Add(effect, "%s is not the effect of a taint; use NO_SCHEDULE, PREFER_NO_SCHEDULE or NO_EXECUTE", effect)
		}
	}
	if args.CapacityType.Peek() == capacityBlock && !args.CapacityReservationID.Given() && !args.LaunchTemplate.Given() {
		s.Problems.Add(args.CapacityReservationID, "is needed with the capacityType %s; give the id of the block", capacityBlock)
	}
	if g.inCapacityBlock() && len(prop.Items(args.InstanceTypes)) != 1 && !args.InstanceTypes.IsUnknown() {
		s.Problems.Add(args.InstanceTypes, "must be the one instance type of the capacity block")
	}
	if g.ownsImage {
		g.checkOwnImage(s)
	} else {
		g.checkImageOfEKS(s)
	}
	if g.hasTemplate {
		g.checkUserData(s, !g.ownsImage)
	}
	preflightManaged(s, g)
}

func (g *managed) checkOwnImage(s *scope.Scope) {
	g.checkImage(s)
	switch release := g.release.IfSet(); {
	case g.AMIID.IsSet():
		g.c.Ignored(s, release.If(!g.AMIID.IsUnknown()), "has no effect, as amiId chooses the image; remove it")
	case !g.c.Defaults.Corrected && release.Node().V != nil:
		s.Problems.Warn(release, "is ignored with custom user data, so the nodes roll at each new image; set followLatestImage to false, or %s", core.UseEdition)
	}
}

func (g *managed) checkImageOfEKS(s *scope.Scope) {
	severity := prop.Warning
	if g.c.Defaults.Corrected {
		severity = prop.Error
	}
	g.checkOS(s, severity)
	switch {
	case g.amiType.Given():
		g.checkType(s)
	case g.GPU.Peek():
		s.Problems.Warn(g.GPU, "is ignored without operatingSystem, so the nodes may lack drivers; set operatingSystem, or %s", core.UseEdition)
	}
	if t, ok := ami.Parse(g.imageType.Peek()); g.FollowLatestImage.IsSet() && !g.imageType.IsUnknown() && (!ok || t.ReleaseParameter("") == "") {
		s.Problems.Add(g.FollowLatestImage, "cannot tell the latest release of %s; remove it, and set releaseVersion", g.imageType)
	}
}

func (g *managed) checkSubnets(s *scope.Scope) {
	if g.args.SubnetIDs.Given() {
		return
	}
	core.Need(s, g.c.SubnetIDs)
	if g.c.Defaults.HardenedNodes {
		return
	}
	if private := len(privateAmong(s, g.c, g.c.SubnetIDs)); private > 0 && private < len(g.c.SubnetIDs.Peek()) {
		s.Problems.Warn(g.args.SubnetIDs, "is all of the cluster's subnets by default, so some nodes are in public ones; list the private ones, or %s", core.UseEdition)
	}
}
