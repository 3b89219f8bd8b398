- path: /apis/apiextensions.k8s.io/v1/customresourcedefinitions
  object:
    metadata: {name: nodepools.karpenter.sh}
    spec:
      group: karpenter.sh
      scope: Cluster
      names: {kind: NodePool, plural: nodepools}
      versions: &anything
        - name: v1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}
- path: /apis/apiextensions.k8s.io/v1/customresourcedefinitions
  object:
    metadata: {name: nodeclasses.eks.amazonaws.com}
    spec:
      group: eks.amazonaws.com
      scope: Cluster
      names: {kind: NodeClass, plural: nodeclasses}
      versions: *anything
