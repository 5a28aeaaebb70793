openapi: 3.1.0
info: { title: The part of Barbican that unmoor uses, version: '1.0' }
paths:
  /v1/secrets:
    get:
      parameters: &page
        - { name: offset, in: query, schema: { type: integer } }
        - { name: limit, in: query, schema: { type: integer } }
        - { name: sort, in: query, schema: { type: string } }
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                {
                  type: object,
                  required: [secrets],
                  properties: { secrets: { type: array, items: { $ref: '#/components/schemas/Secret' } } },
                }
  /v1/secrets/{id}: &item
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': { description: It exists. }
    delete:
      responses:
        '202': { description: Accepted. }
  /v1/secrets/{id}/metadata:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: All of it.
          content:
            application/json:
              schema:
                {
                  type: object,
                  required: [metadata],
                  properties: { metadata: { type: object, additionalProperties: { type: string } } },
                }
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { key: { type: string }, value: { type: string } } }
      responses:
        '201': { description: Added. }
  /v1/secrets/{id}/metadata/{key}:
    parameters:
      - { $ref: '#/components/parameters/id' }
      - { name: key, in: path, required: true, schema: { type: string } }
    delete:
      responses:
        '204': { description: Removed. }
  /v1/containers:
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                {
                  type: object,
                  required: [containers],
                  properties: { containers: { type: array, items: { $ref: '#/components/schemas/Container' } } },
                }
  /v1/containers/{id}: *item
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Secret:
      type: object
      required: [secret_ref, secret_type]
      properties:
        name: { type: [string, 'null'] }
        status: { type: string }
        created: { type: string }
        secret_ref: { type: string }
        secret_type: { type: [string, 'null'] }
    Container:
      type: object
      required: [container_ref, secret_refs]
      properties:
        name: { type: [string, 'null'] }
        status: { type: string }
        created: { type: string }
        container_ref: { type: string }
        secret_refs:
          { type: array, items: { type: object, required: [secret_ref], properties: { secret_ref: { type: string } } } }
