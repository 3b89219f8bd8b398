nodeadm:
  spec:
    kind: 1
    os: AL2023
    groupname: nodeadm
    cluster:
      name: nodeadm-eksCluster-48de1aa
      endpoint: https://LOOPBACKLOOPBACK48DE1AA354420F27.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    nodeadmparts:
    - contenttype: text/x-shellscript
      content: |-
        #!/bin/bash
        nvidia-smi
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
        name: nodeadm-eksCluster-48de1aa
        apiServerEndpoint: https://LOOPBACKLOOPBACK48DE1AA354420F27.gr7.us-west-2.eks.amazonaws.com
        certificateAuthority: >-
          <cluster-ca>
        cidr: 172.20.0.0/16

    --BOUNDARY
    Content-Type: text/x-shellscript

    #!/bin/bash
    nvidia-smi
    --BOUNDARY--
rocket:
  spec:
    kind: 1
    os: Bottlerocket
    groupname: rocket
    cluster:
      name: rocket-eksCluster-4de89dd
      endpoint: https://LOOPBACKLOOPBACK4DE89DD2ECBA7C75.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    bottlerocketsettings:
      settings:
        kubernetes:
          max-pods: 58
  want: |
    [settings.kubernetes]
    api-server = "https://LOOPBACKLOOPBACK4DE89DD2ECBA7C75.gr7.us-west-2.eks.amazonaws.com"
    cluster-certificate = "<cluster-ca>"
    cluster-dns-ip = "172.20.0.10"
    cluster-name = "rocket-eksCluster-4de89dd"
    max-pods = 58
