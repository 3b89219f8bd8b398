al2-default:
  spec:
    kind: 2
    os: AL2
    groupname: al2-default
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    stackname: al2-default-00000000
    region: us-west-2
  want: |
    #!/bin/bash

    /etc/eks/bootstrap.sh --apiserver-endpoint "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com" --b64-cluster-ca "<cluster-ca>" "c-eksCluster-cb97e6b"

    /opt/aws/bin/cfn-signal --exit-code $? --stack al2-default-00000000 --resource NodeGroup --region us-west-2
rocket-default:
  spec:
    kind: 2
    os: Bottlerocket
    groupname: rocket-default
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    stackname: rocket-default-00000000
    region: us-west-2
  want: |
    [settings.cloudformation]
    logical-resource-id = "NodeGroup"
    should-signal = true
    stack-name = "rocket-default-00000000"

    [settings.kubernetes]
    api-server = "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com"
    cluster-certificate = "<cluster-ca>"
    cluster-dns-ip = "172.20.0.10"
    cluster-name = "c-eksCluster-cb97e6b"
