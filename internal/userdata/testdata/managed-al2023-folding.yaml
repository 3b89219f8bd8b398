long:
  spec:
    kind: 0
    os: AL2023
    groupname: long
    cluster:
      name: '2024'
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.ap-northeast-1.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      example.com/cost-centre: research-and-development
      example.com/owner: platform-engineering
    kubeletextraargs: --system-reserved=cpu=250m,memory=0.2Gi --eviction-hard=memory.available<0.2Gi,nodefs.available<10%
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
        name: '2024'
        apiServerEndpoint: >-
          https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.ap-northeast-1.eks.amazonaws.com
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
          - '--system-reserved=cpu=250m,memory=0.2Gi'
          - '--eviction-hard=memory.available<0.2Gi,nodefs.available<10%'
          - >-
            --node-labels=example.com/cost-centre=research-and-development,example.com/owner=platform-engineering

    --BOUNDARY--
