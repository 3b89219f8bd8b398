v2:
  spec:
    kind: 1
    os: AL2023
    groupname: v2
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.eu-north-1.eks.amazonaws.com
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
        name: c-eksCluster-cb97e6b
        apiServerEndpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.eu-north-1.eks.amazonaws.com
        certificateAuthority: >-
          <cluster-ca>
        cidr: 172.20.0.0/16

    --BOUNDARY--
v1:
  spec:
    kind: 2
    os: AL2023
    groupname: v1
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.eu-north-1.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    stackname: v1-00000000
    region: eu-north-1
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
        apiServerEndpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.eu-north-1.eks.amazonaws.com
        certificateAuthority: >-
          <cluster-ca>
        cidr: 172.20.0.0/16

    --BOUNDARY
    Content-Type: text/x-shellscript; charset="us-ascii"

    #!/bin/bash

    /opt/aws/bin/cfn-signal --exit-code $? --stack v1-00000000 --resource NodeGroup --region eu-north-1

    --BOUNDARY--
managed:
  spec:
    kind: 0
    os: AL2023
    groupname: managed
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.eu-north-1.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    kubeletextraargs: --v=2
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
        apiServerEndpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.eu-north-1.eks.amazonaws.com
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
          - '--v=2'

    --BOUNDARY--
