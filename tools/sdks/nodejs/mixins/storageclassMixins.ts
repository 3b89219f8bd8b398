import * as kubernetes from "@pulumi/kubernetes";
import * as pulumi from "@pulumi/pulumi";

import { StorageClassArgs } from "./types/input";

/** The volume types of Kubernetes' built-in EBS provisioner. */
export type EBSVolumeType = "io1" | "gp2" | "sc1" | "st1";

/** The inputs of {@link createStorageClass}, and an entry of a cluster's `storageClasses`. */
export interface StorageClass extends StorageClassArgs {
    type: pulumi.Input<EBSVolumeType>;
}

/** Makes a StorageClass for Kubernetes' built-in EBS provisioner. */
export function createStorageClass(
    name: string,
    storageClass: StorageClass,
    opts: pulumi.CustomResourceOptions,
): kubernetes.storage.v1.StorageClass {
    const { type, zones, iopsPerGb, encrypted, kmsKeyId, allowVolumeExpansion, mountOptions, reclaimPolicy, volumeBindingMode } =
        storageClass;

    // A class's parameters cannot be updated. A plain false, zero or empty string has always
    // been left out of them, and an output with such a value has not.
    const parameters: Record<string, pulumi.Input<string>> = { type };
    for (const [key, value] of Object.entries({ zones, iopsPerGb, encrypted, kmsKeyId })) {
        if (value) {
            parameters[key] = pulumi.output(value as pulumi.Input<string | number | boolean | string[]>).apply((known) => [known].flat().join(", "));
        }
    }

    const metadata = pulumi.all([storageClass.metadata, storageClass.default]).apply(([given = {}, isDefault]) =>
        isDefault ? { ...given, annotations: { ...given.annotations, "storageclass.kubernetes.io/is-default-class": "true" } } : given,
    );
    return new kubernetes.storage.v1.StorageClass(
        name,
        { metadata, provisioner: "kubernetes.io/aws-ebs", parameters, allowVolumeExpansion, mountOptions, reclaimPolicy, volumeBindingMode },
        opts,
    );
}
