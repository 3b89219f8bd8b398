"""Auto Scaling: groups that read back as they were written, and instance refreshes."""

import uuid
from typing import Any

from moto.autoscaling.exceptions import AutoscalingClientError, ValidationError
from moto.autoscaling.models import FakeAutoScalingGroup, FakeLaunchConfiguration
from moto.autoscaling.responses import AutoScalingResponse
from moto.core.responses import ActionResult, EmptyResult
from moto.core.utils import camelcase_to_underscores, utcnow
from moto.ec2.models.instances import InstanceBackend

from patch import Function, add, wrap

# moto drops these when a group is made, or when it is changed.
SETTINGS = (
    "CapacityRebalance",
    "CapacityReservationSpecification",
    "DefaultCooldown",
    "DefaultInstanceWarmup",
    "DesiredCapacityType",
    "InstanceMaintenancePolicy",
    "MaxInstanceLifetime",
    "PlacementGroup",
    "TerminationPolicies",
)


def named_group(response: AutoScalingResponse) -> FakeAutoScalingGroup:
    """Returns the group that the request names."""
    name = response._get_param("AutoScalingGroupName")
    if name not in response.autoscaling_backend.autoscaling_groups:
        raise ValidationError(f"AutoScalingGroup name not found - {name}")
    return response.autoscaling_backend.autoscaling_groups[name]


def check_sizes(low: int, desired: int | None, high: int) -> None:
    """Refuses sizes that are out of order."""
    if not low <= (low if desired is None else desired) <= high:
        raise ValidationError(f"Desired capacity:{desired} must be between the specified min size:{low} and max size:{high}")


def keep_settings(response: AutoScalingResponse) -> None:
    """Stores what moto has dropped, where its serializer looks."""
    for key in SETTINGS:
        if (value := response._get_param(key)) is not None:
            setattr(named_group(response), camelcase_to_underscores(key), value)


@wrap(AutoScalingResponse, "create_auto_scaling_group")
def create_group(original: Function, self: AutoScalingResponse) -> Any:
    """Checks the sizes and keeps every setting."""
    check_sizes(self._get_param("MinSize"), self._get_param("DesiredCapacity"), self._get_param("MaxSize"))
    result = original(self)
    keep_settings(self)
    return result


@wrap(AutoScalingResponse, "update_auto_scaling_group")
def update_group(original: Function, self: AutoScalingResponse) -> Any:
    """Does the same for a change."""
    group = named_group(self)
    low, high = self._get_param("MinSize", group.min_size), self._get_param("MaxSize", group.max_size)
    check_sizes(low, self._get_param("DesiredCapacity"), high)
    result = original(self)
    keep_settings(self)
    return result


@wrap(FakeAutoScalingGroup, "update")
def keep_mixed_policy(original: Function, self: FakeAutoScalingGroup, **changes: Any) -> None:
    """moto removes the mixed instances policy at any change that does not repeat it."""
    if not (changes["mixed_instances_policy"] or changes["launch_template"] or changes["launch_config_name"]):
        changes["mixed_instances_policy"] = self.mixed_instances_policy
        if self.mixed_instances_policy:
            self.mixed_instances_policy["LaunchTemplate"]["LaunchTemplateSpecification"].pop("LaunchTemplateName")
    original(self, **changes)


@wrap(FakeAutoScalingGroup, "set_desired_capacity")
def launch_whole_capacity(original: Function, self: FakeAutoScalingGroup, capacity: int | None) -> None:
    """Launches an instance for each unit. moto rounds down both the on-demand and the Spot share of a mixed group."""
    policy, self.mixed_instances_policy = self.mixed_instances_policy, None
    try:
        original(self, capacity)
    finally:
        self.mixed_instances_policy = policy


@wrap(FakeAutoScalingGroup, "update_from_cloudformation_json")
def keep_stack_group(original: Function, **update: Any) -> Any:
    """CloudFormation changes a group in place, where moto makes another with a new name and size."""
    group, properties = update["original_resource"], update["cloudformation_json"]["Properties"]
    properties.setdefault("DesiredCapacity", min(max(group.desired_capacity, int(properties["MinSize"])), int(properties["MaxSize"])))
    return original(**{**update, "new_resource_name": properties.get("AutoScalingGroupName", group.name)})


def launch_template(self: FakeAutoScalingGroup) -> dict[str, Any] | None:
    """A group with a mixed instances policy has its template there only."""
    template = self.ec2_launch_template
    if template is None or self.mixed_instances_policy:
        return None
    return {"LaunchTemplateId": template.id, "LaunchTemplateName": template.name, "Version": self.provided_launch_template_version}


setattr(FakeAutoScalingGroup, "launch_template", property(launch_template))  # noqa: B010 - mypy forbids the assignment.


@wrap(InstanceBackend, "run_instances")
def launch_plain_instances(original: Function, self: InstanceBackend, *args: Any, **kwargs: Any) -> Any:
    """Leaves out the volumes and interfaces of a group's instances, which moto cannot make from every template."""
    if "launch_config" in kwargs:
        kwargs.update(launch_config=None, launch_template=None, instance_type=kwargs["instance_type"] or "t3.medium")
        args = (*args[:3], [])
    return original(self, *args, **kwargs)


@wrap(FakeLaunchConfiguration, "_parse_block_device_mappings")
def default_volumes(original: Function, self: FakeLaunchConfiguration) -> Any:
    """EC2 takes a missing size from the image."""
    devices = original(self)
    for device in devices.values():
        if not (device.ephemeral_name or device.no_device):
            device.size = device.size or 20
    return devices


def refreshes(response: AutoScalingResponse) -> list[dict[str, Any]]:
    """Returns the named group's instance refreshes, the newest first."""
    found: list[dict[str, Any]] = vars(named_group(response)).setdefault("sandbox_refreshes", [])
    return found


@add(AutoScalingResponse)
def start_instance_refresh(self: AutoScalingResponse) -> ActionResult:
    """Records a refresh that has already succeeded."""
    refresh = {
        "InstanceRefreshId": str(uuid.uuid4()),
        "AutoScalingGroupName": named_group(self).name,
        "Status": "Successful",
        "PercentageComplete": 100,
        "StartTime": utcnow(),
        "EndTime": utcnow(),
        "Preferences": self._get_param("Preferences"),
    }
    refreshes(self).insert(0, refresh)
    return ActionResult(refresh)


@add(AutoScalingResponse)
def describe_instance_refreshes(self: AutoScalingResponse) -> ActionResult:
    """Serves DescribeInstanceRefreshes."""
    ids = self._get_param("InstanceRefreshIds")
    return ActionResult({"InstanceRefreshes": [r for r in refreshes(self) if not ids or r["InstanceRefreshId"] in ids]})


@add(AutoScalingResponse)
def cancel_instance_refresh(self: AutoScalingResponse) -> ActionResult:
    """No refresh is ever in progress."""
    raise AutoscalingClientError("ActiveInstanceRefreshNotFound", f"No instance refresh of {named_group(self).name} is in progress")


@add(AutoScalingResponse)
def describe_traffic_sources(self: AutoScalingResponse) -> ActionResult:
    """The sandbox has no load balancers, so a group has no sources."""
    named_group(self)
    return ActionResult({"TrafficSources": []})


@add(AutoScalingResponse)
def disable_metrics_collection(self: AutoScalingResponse) -> ActionResult:
    """Serves DisableMetricsCollection."""
    group = named_group(self)
    disabled = self._get_param("Metrics") or group.metrics
    group.metrics = [metric for metric in group.metrics if metric not in disabled]
    return EmptyResult()


@add(AutoScalingResponse)
def enable_metrics_collection(self: AutoScalingResponse) -> ActionResult:
    """moto replaces the metrics, where AWS adds to them."""
    group = named_group(self)
    group.metrics = sorted({*group.metrics, *self._get_param("Metrics", [])})
    return EmptyResult()
