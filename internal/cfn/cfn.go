// Package cfn writes the CloudFormation template of a NodeGroup: one Auto Scaling
// group with a rolling update. Running stacks hold this text, indentation and all.
package cfn

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/slipway-eks/slipway/internal/jsfmt"
	"github.com/slipway-eks/slipway/internal/userdata"
	"github.com/slipway-eks/slipway/internal/yamltext"
)

// Tag is a tag of the group and of its instances.
type Tag struct{ Key, Value string }

// StackSpec describes the Auto Scaling group.
type StackSpec struct {
	LaunchConfigurationName           string
	DesiredCapacity, MinSize, MaxSize int
	SubnetIDs                         []string
	// Tags are in the order to be written: see [Tags].
	Tags []Tag
	// MinInstancesInService is how many instances stay up during an update.
	MinInstancesInService int
	// Corrected quotes the names and tags, which pulumi-eks writes as they are.
	Corrected bool
}

// Tags returns a group's tags in order: its name and the cluster's tag, with the
// user's laid over them.
func Tags(clusterName string, own map[string]string) []Tag {
	merged := new(jsfmt.Object).Set("Name", clusterName+"-worker").Set("kubernetes.io/cluster/"+clusterName, "owned")
	for _, key := range jsfmt.Keys(own) {
		merged.Set(key, own[key])
	}
	var tags []Tag
	for key, value := range merged.All() {
		tags = append(tags, Tag{key, value.(string)})
	}
	return tags
}

const (
	templateFormat = `
                AWSTemplateFormatVersion: '2010-09-09'
                Outputs:
                    NodeGroup:
                        Value: !Ref NodeGroup
                Resources:
                    NodeGroup:
                        Type: AWS::AutoScaling::AutoScalingGroup
                        Properties:
                          DesiredCapacity: %d
                          LaunchConfigurationName: %s
                          MinSize: %d
                          MaxSize: %d
                          VPCZoneIdentifier: %s
                          Tags:
                          %s
                        UpdatePolicy:
                          AutoScalingRollingUpdate:
                            MinInstancesInService: '%d'
                            MaxBatchSize: '1'
                `
	tagFormat = `
                          - Key: %s
                            Value: %s
                            PropagateAtLaunch: 'true'`
)

// CloudFormationTemplate returns the template's body.
func CloudFormationTemplate(s StackSpec) string {
	scalar := func(text string) string { return text }
	if s.Corrected {
		scalar = yamltext.Inline
	}
	var tags strings.Builder
	for _, tag := range s.Tags {
		fmt.Fprintf(&tags, tagFormat, scalar(tag.Key), scalar(tag.Value))
	}
	return fmt.Sprintf(templateFormat, s.DesiredCapacity, scalar(s.LaunchConfigurationName), s.MinSize, s.MaxSize,
		jsfmt.JSON(s.SubnetIDs), tags.String(), s.MinInstancesInService)
}

// Faults reports tags that an uncorrected template turns into something else.
func Faults(s StackSpec) []userdata.Fault {
	for _, tag := range s.Tags {
		if !s.Corrected && (misread(tag.Key) || misread(tag.Value)) {
			return []userdata.Fault{{
				Input:   "autoScalingGroupTags",
				Problem: "has a key or value that CloudFormation reads as YAML and not as text; put quotes inside the string",
			}}
		}
	}
	return nil
}

// misread reports whether text, written as it is, becomes another tag than was meant.
func misread(text string) bool {
	if text == "true" || text == "false" || text == yamltext.Inline(text) {
		return false // CloudFormation turns these booleans back into the same text
	}
	var document map[string]any
	if yaml.Unmarshal([]byte("tag: "+text), &document) != nil || len(document) != 1 {
		return true
	}
	switch value := document["tag"].(type) {
	case int:
		return fmt.Sprint(value) != text
	case string:
		// Quotes inside the string are the remedy. YAML 1.1 has more booleans than this reader.
		return !strings.ContainsAny(text[:1], `'"`) && (value != text || isOldBoolean(text))
	}
	return true
}

func isOldBoolean(text string) bool {
	return slices.Contains([]string{"yes", "no", "on", "off"}, strings.ToLower(text))
}
