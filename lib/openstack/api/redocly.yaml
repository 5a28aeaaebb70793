# `npm run generate` turns each document into the types that openapi-fetch uses.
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
