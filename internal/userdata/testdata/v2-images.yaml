al2:
  spec:
    kind: 1
    os: AL2
    groupname: al2
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
  want: |+
    #!/bin/bash

    /etc/eks/bootstrap.sh --apiserver-endpoint "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com" --b64-cluster-ca "<cluster-ca>" "c-eksCluster-cb97e6b"

rocket-arm-gpu:
  spec:
    kind: 1
    os: Bottlerocket
    groupname: rocket-arm-gpu
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
  want: |
    [settings.kubernetes]
    api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
    cluster-certificate = "<cluster-ca>"
    cluster-dns-ip = "172.20.0.10"
    cluster-name = "c-eksCluster-cb97e6b"
