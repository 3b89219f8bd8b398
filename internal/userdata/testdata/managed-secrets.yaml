nodeadm:
  spec:
    kind: 0
    os: AL2023
    groupname: nodeadm
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      token: label-s3cret
    nodeadmparts:
    - contenttype: text/x-shellscript
      content: echo nodeadm-s3cret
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
        cidr: 172.20.0.0/16

    --BOUNDARY
    Content-Type: application/node.eks.aws

    ---
    apiVersion: node.eks.aws/v1alpha1
    kind: NodeConfig
    spec:
      kubelet:
        flags:
          - '--node-labels=token=label-s3cret'

    --BOUNDARY
    Content-Type: text/x-shellscript

    echo nodeadm-s3cret
    --BOUNDARY--
rocket:
  spec:
    kind: 0
    os: Bottlerocket
    groupname: rocket
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    bottlerocketsettings:
      settings:
        registry:
          password: registry-s3cret
  want: |
    [settings.kubernetes]
    api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
    cluster-certificate = "<cluster-ca>"
    cluster-dns-ip = "172.20.0.10"
    cluster-name = "c-eksCluster-cb97e6b"

    [settings.registry]
    password = "registry-s3cret"
