name: workload-identity
runtime: yaml
description: An IAM role for the pods of one service account
resources:
  cluster:
    type: eks:Cluster
    properties:
      edition: "2026"
  reports:
    type: eks:WorkloadIdentity
    properties:
      cluster: ${cluster}
      namespace: default
      serviceAccount: reports
      createServiceAccount: true
      statements:
        - actions: ["s3:GetObject"]
          resources: ["arn:aws:s3:::example-reports/*"]
