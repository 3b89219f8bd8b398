# One user for each role that stands in for an access policy. The authorization webhook asks what that user may do.
- path: /apis/rbac.authorization.k8s.io/v1/clusterroles
  object:
    metadata: {name: "sandbox:admin-view"}
    rules:
      - {apiGroups: ["*"], resources: ["*"], verbs: [get, list, watch]}
- path: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
  object:
    metadata: {name: "eks:policy:admin"}
    roleRef: {kind: ClusterRole, name: "admin"}
    subjects: [{kind: User, name: "eks:policy:admin"}]
- path: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
  object:
    metadata: {name: "eks:policy:edit"}
    roleRef: {kind: ClusterRole, name: "edit"}
    subjects: [{kind: User, name: "eks:policy:edit"}]
- path: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
  object:
    metadata: {name: "eks:policy:view"}
    roleRef: {kind: ClusterRole, name: "view"}
    subjects: [{kind: User, name: "eks:policy:view"}]
- path: /apis/rbac.authorization.k8s.io/v1/clusterrolebindings
  object:
    metadata: {name: "eks:policy:sandbox:admin-view"}
    roleRef: {kind: ClusterRole, name: "sandbox:admin-view"}
    subjects: [{kind: User, name: "eks:policy:sandbox:admin-view"}]
