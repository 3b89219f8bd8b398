c:
  spec:
    kind: 1
    os: AL2
    groupname: c
    cluster:
      name: c-eksCluster-cb97e6b
      endpoint: https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com
      servicecidr: 172.20.0.0/16
    labels:
      tier: web
    kubeletextraargs: --max-pods=40
    bootstrapextraargs: --use-max-pods false
    script: echo hello
    taints:
    - key: spot
      value: 'true'
      effect: PreferNoSchedule
  want: |+
    #!/bin/bash

    /etc/eks/bootstrap.sh --apiserver-endpoint "https://LOOPBACKLOOPBACKCB97E6B07021AC79.gr7.us-west-2.eks.amazonaws.com" --b64-cluster-ca "<cluster-ca>" "c-eksCluster-cb97e6b" --use-max-pods false --kubelet-extra-args '--max-pods=40 --node-labels=tier=web --register-with-taints=spot=true:PreferNoSchedule'
    cat >/opt/user-data <<c-user-data
    echo hello
    c-user-data
    chmod +x /opt/user-data
    /opt/user-data

...
