c:
  spec:
    kind: 1
    os: AL2023
    groupname: c
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: fd12:3456:789a::/108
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
        name: c-eksCluster-cb97e6b
        apiServerEndpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
        certificateAuthority: >-
          <cluster-ca>
        cidr: fd12:3456:789a::/108

    --BOUNDARY--
rocket:
  spec:
    kind: 0
    os: Bottlerocket
    groupname: rocket
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: fd12:3456:789a::/108
    bottlerocketsettings: {}
  want: |
    [settings.kubernetes]
    api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
    cluster-certificate = "<cluster-ca>"
    cluster-dns-ip = "fd12:3456:789a::a"
    cluster-name = "c-eksCluster-cb97e6b"
