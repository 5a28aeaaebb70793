# `npm run generate` turns each document into the types that openapi-fetch uses, and the checks on each reply.
# In a reply, `required` means that a decision reads the field, so an answer without it is a failed request.
# `x-since: FEATURE` means the same, except on a cloud that lacks that extension or version.
# What `$ref` cannot share, such as a list of parameters or a whole operation, has a YAML anchor.
apis:
  compute:
    root: ./compute.yaml
    x-openapi-ts: { output: ./compute.generated.ts }
  network:
    root: ./network.yaml
    x-openapi-ts: { output: ./network.generated.ts }
  block-storage:
    root: ./block-storage.yaml
    x-openapi-ts: { output: ./block-storage.generated.ts }
  load-balancer:
    root: ./load-balancer.yaml
    x-openapi-ts: { output: ./load-balancer.generated.ts }
  image:
    root: ./image.yaml
    x-openapi-ts: { output: ./image.generated.ts }
  shared-file-system:
    root: ./shared-file-system.yaml
    x-openapi-ts: { output: ./shared-file-system.generated.ts }
  orchestration:
    root: ./orchestration.yaml
    x-openapi-ts: { output: ./orchestration.generated.ts }
  object-store:
    root: ./object-store.yaml
    x-openapi-ts: { output: ./object-store.generated.ts }
  dns:
    root: ./dns.yaml
    x-openapi-ts: { output: ./dns.generated.ts }
  key-manager:
    root: ./key-manager.yaml
    x-openapi-ts: { output: ./key-manager.generated.ts }
  identity:
    root: ./identity.yaml
    x-openapi-ts: { output: ./identity.generated.ts }
  container-infra:
    root: ./container-infra.yaml
    x-openapi-ts: { output: ./container-infra.generated.ts }
