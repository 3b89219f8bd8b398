"""Machine images with a given id and real disks, which RegisterImage cannot make."""

import os
from typing import Any

from moto.core.models import DEFAULT_ACCOUNT_ID
from moto.ec2.models import ec2_backends
from moto.ec2.models.amis import Ami

# Set once moto has read its few dozen common images, this spares each region a thousand more.
os.environ["MOTO_AMIS_PATH"] = ""

OWNERS = {"bottlerocket": "651937483462", "windows": "801119661308"}
EKS_OWNER = "602401143452"


class PublishedImage(Ami):
    """An image that AWS publishes."""

    __module__ = Ami.__module__  # moto reads the service's name from it.
    disks: list[dict[str, Any]]

    @property
    def block_device_mappings(self) -> list[dict[str, Any]]:
        """One volume for each disk."""
        volume = {"SnapshotId": self.ebs_snapshot.id, "VolumeType": "gp3", "DeleteOnTermination": True, "Encrypted": False}
        return [{"DeviceName": disk["device"], "Ebs": {**volume, "VolumeSize": disk["size"]}} for disk in self.disks]


def publish(region: str, images: list[dict[str, Any]]) -> None:
    """Adds to a region those of the images that it lacks."""
    backend = ec2_backends[DEFAULT_ACCOUNT_ID][region]
    for image in images:
        if image["id"] in backend.amis:
            continue
        published = PublishedImage(
            backend,
            image["id"],
            name=image["name"],
            description=image["name"],
            owner_id=OWNERS.get(image["family"], EKS_OWNER),
            owner_alias="amazon",
            public=True,
            architecture=image["architecture"],
            platform="windows" if image["family"] == "windows" else None,
            virtualization_type="hvm",
            hypervisor="xen",
            creation_date=image["created"],
            root_device_type="ebs",
            root_device_name=image["disks"][0]["device"],
        )
        published.disks = image["disks"]
        backend.amis[published.id] = published
