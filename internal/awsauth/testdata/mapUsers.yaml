- userarn: arn:aws:iam::123456789012:user/alice
  username: alice
  groups:
    - developers
