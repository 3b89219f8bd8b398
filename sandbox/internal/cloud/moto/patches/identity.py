"""IAM and STS: the sandbox's own user, and AWS managed policies that are newer than moto."""

from typing import Any

from moto.iam.models import AWSManagedPolicy, IAMBackend
from moto.sts.models import STSBackend

from patch import Function, wrap

NEWER_POLICIES = ("AmazonEBSCSIDriverPolicyV2", "AmazonEBSCSIDriverEKSClusterScopedPolicy")


@wrap(STSBackend, "get_caller_identity")
def name_default_user(original: Function, self: STSBackend, *args: Any) -> tuple[str, str, str]:
    """moto gives its default user an STS ARN, which no trust policy or access entry can hold."""
    user_id, arn, account = original(self, *args)
    return user_id, arn.replace(f":sts::{account}:user/moto", f":iam::{account}:user/sandbox"), account


@wrap(IAMBackend, "_init_aws_policies")
def add_newer_policies(original: Function, self: IAMBackend) -> list[AWSManagedPolicy]:
    """Permissions are not enforced, so a policy needs only its name."""
    data = {
        "Path": "/",
        "DefaultVersionId": "v1",
        "Document": {"Version": "2012-10-17", "Statement": []},
        "CreateDate": "2026-01-01T00:00:00+00:00",
        "UpdateDate": "2026-01-01T00:00:00+00:00",
    }
    newer = [AWSManagedPolicy.from_data(name, self.account_id, self.region_name, data) for name in NEWER_POLICIES]
    return [*original(self), *newer]
