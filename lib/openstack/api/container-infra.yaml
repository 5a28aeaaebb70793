openapi: 3.1.0
info: { title: The part of Magnum that unmoor uses, version: '1.9' }
paths:
  /v1/clusters/detail:
    get:
      parameters: &page
        - { name: marker, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: string } }
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [clusters]
                properties:
                  clusters: { type: array, items: { $ref: '#/components/schemas/Cluster' } }
  /v1/clusters/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Cluster' }
    delete:
      responses:
        '204': { description: Accepted. }
  /v1/clusters/{id}/nodegroups:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [nodegroups]
                properties:
                  nodegroups:
                    type: array
                    items: { type: object, required: [uuid], properties: { uuid: { type: string } } }
  /v1/clusters/{id}/nodegroups/{group_id}:
    parameters:
      - { $ref: '#/components/parameters/id' }
      - { name: group_id, in: path, required: true, schema: { type: string } }
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema: { type: object, required: [stack_id], properties: { stack_id: { type: [string, 'null'] } } }
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Cluster:
      type: object
      required: [uuid, name, project_id, status, stack_id]
      properties:
        uuid: { type: string }
        name: { type: [string, 'null'] }
        project_id: { type: string }
        status: { type: [string, 'null'] }
        status_reason: { type: [string, 'null'] }
        stack_id: { type: [string, 'null'] }
