- rolearn: arn:aws:iam::123456789012:role/admin-5ade45d
  username: admin:{{SessionName}}
  groups:
    - system:masters
- rolearn: arn:aws:iam::123456789012:role/viewer
  username: viewer
  groups:
    - viewers
    - auditors
- rolearn: arn:aws:iam::123456789012:role/second-2b9d2d8
  username: system:node:{{EC2PrivateDNSName}}
  groups:
    - system:bootstrappers
    - system:nodes
- rolearn: arn:aws:iam::123456789012:role/first-48f0840
  username: system:node:{{EC2PrivateDNSName}}
  groups:
    - system:bootstrappers
    - system:nodes
