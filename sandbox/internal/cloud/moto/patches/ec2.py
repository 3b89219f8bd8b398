"""EC2: launch templates that read back as they were written, IPv6 subnets, and placement groups."""

import base64
import uuid
from typing import Any

from moto.core.responses import ActionResult, EmptyResult
from moto.ec2.exceptions import EC2ClientError
from moto.ec2.models.launch_templates import LaunchTemplate
from moto.ec2.models.subnets import Subnet
from moto.ec2.responses import EC2Response
from moto.ec2.utils import EC2_PREFIX_TO_RESOURCE, parse_user_data

from patch import Function, add, wrap

MAX_USER_DATA = 16384


def check_user_data(encoded: object) -> None:
    """Refuses user data that is too long, as EC2 does."""
    if encoded and len(base64.b64decode(str(encoded))) > MAX_USER_DATA:
        raise EC2ClientError("InvalidUserData.Malformed", f"User data is limited to {MAX_USER_DATA} bytes.")


@wrap(LaunchTemplate, "create_version")
def tidy_version(original: Function, self: LaunchTemplate, data: dict[str, Any], description: str) -> Any:
    """moto copies the template's own tags into the first version, and leaves the user data of later ones unparsed."""
    if isinstance(data.get("UserData"), str):
        data["UserData"] = parse_user_data(str(data["UserData"]))
    check_user_data(data.get("UserData"))
    specifications = data.get("TagSpecifications", [])
    data["TagSpecifications"] = [spec for spec in specifications if spec["ResourceType"] != "launch-template"]
    return original(self, data, description)


@wrap(EC2Response, "describe_launch_templates")
def read_current_tags(original: Function, self: EC2Response) -> Any:
    """moto keeps the tags that a template was made with."""
    for template in self.ec2_backend.launch_templates.values():
        template.tags = template.get_tags()
    return original(self)


def ipv6_ranges(self: Subnet) -> list[dict[str, Any]]:
    """moto nests each range's state once too often, so that no client sees the range."""
    return [found for found in self.ipv6_cidr_block_associations.values() if found["ipv6CidrBlockState"]["State"] == "associated"]


setattr(Subnet, "ipv6_cidr_block_association_set", property(ipv6_ranges))  # noqa: B010 - mypy forbids the assignment.

EC2_PREFIX_TO_RESOURCE["pg"] = "placement-group"


def placement_groups(response: EC2Response) -> dict[str, dict[str, Any]]:
    """Returns the region's placement groups by name."""
    groups: dict[str, dict[str, Any]] = vars(response.ec2_backend).setdefault("sandbox_placement_groups", {})
    return groups


def placement_group(response: EC2Response, name: str) -> dict[str, Any]:
    """Returns one group with its tags."""
    group = placement_groups(response).get(name)
    if group is None:
        raise EC2ClientError("InvalidPlacementGroup.Unknown", f"The placement group '{name}' is unknown.")
    tags = response.ec2_backend.tags.get(group["GroupId"], {})
    return {**group, "Tags": [{"Key": key, "Value": value} for key, value in tags.items()]}


@add(EC2Response)
def create_placement_group(self: EC2Response) -> ActionResult:
    """Serves CreatePlacementGroup."""
    name = self._get_param("GroupName")
    if name in placement_groups(self):
        raise EC2ClientError("InvalidPlacementGroup.Duplicate", f"The placement group '{name}' already exists.")
    group_id = "pg-" + uuid.uuid4().hex[:17]
    placement_groups(self)[name] = {
        "GroupName": name,
        "GroupId": group_id,
        "GroupArn": f"arn:{self.partition}:ec2:{self.region}:{self.current_account}:placement-group/{name}",
        "State": "available",
        **{key: self._get_param(key) for key in ("Strategy", "PartitionCount", "SpreadLevel")},
    }
    self.ec2_backend.create_tags([group_id], self._parse_tag_specification().get("placement-group", {}))
    return ActionResult({"PlacementGroup": placement_group(self, name)})


@add(EC2Response)
def describe_placement_groups(self: EC2Response) -> ActionResult:
    """Serves DescribePlacementGroups, by name only."""
    names = self._get_param("GroupNames") or list(placement_groups(self))
    return ActionResult({"PlacementGroups": [placement_group(self, name) for name in names]})


@add(EC2Response)
def delete_placement_group(self: EC2Response) -> ActionResult:
    """Serves DeletePlacementGroup."""
    del placement_groups(self)[placement_group(self, self._get_param("GroupName"))["GroupName"]]
    return EmptyResult()
