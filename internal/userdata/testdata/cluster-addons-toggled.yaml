'off':
  spec:
    kind: 1
    os: AL2023
    groupname: 'off'
    cluster:
      name: off-eksCluster-34ba261
      endpoint: https://LOOPBACKLOOPBACK34BA2618D4EF5FB4.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
  want: |
    MIME-Version: 1.0
    Content-Type: multipart/mixed; boundary="BOUNDARY"

    --BOUNDARY
    Content-Type: application/node.eks.aws

    ---
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      cluster:
        name: off-eksCluster-34ba261
        apiServerEndpoint: https://LOOPBACKLOOPBACK34BA2618D4EF5FB4.gr7.us-west-2.eks.amazonaws.com
        certificateAuthority: >-
          <cluster-ca>
        cidr: 172.20.0.0/16

    --BOUNDARY--
