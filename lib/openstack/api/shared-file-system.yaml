openapi: 3.1.0
info: { title: The part of Manila that unmoor uses, version: '2.73' }
paths:
  /:
    get:
      responses:
        '200':
          description: The version document. Its URL never has a project id.
          content:
            application/json:
              schema:
                {
                  type: object,
                  properties:
                    { versions: { type: array, items: { type: object, properties: { version: { type: string } } } } },
                }
  /shares/detail:
    get:
      parameters: &page
        - { name: offset, in: query, schema: { type: integer } }
        - { name: limit, in: query, schema: { type: integer } }
        - { name: all_tenants, in: query, schema: { type: string } }
        - { name: project_id, in: query, schema: { type: string } }
        - { name: is_soft_deleted, in: query, schema: { type: boolean } }
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                {
                  type: object,
                  required: [shares],
                  properties: { shares: { type: array, items: { $ref: '#/components/schemas/Share' } } },
                }
  /shares/{id}: &item
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': { description: It exists. }
    delete:
      parameters: [{ name: share_group_id, in: query, schema: { type: string } }]
      responses:
        '202': { description: Accepted. }
  /shares/{id}/metadata:
    parameters: [{ $ref: '#/components/parameters/id' }]
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { metadata: { type: object, additionalProperties: { type: string } } } }
      responses:
        '202': { description: Accepted. }
  /shares/{id}/metadata/{key}:
    parameters:
      [{ $ref: '#/components/parameters/id' }, { name: key, in: path, required: true, schema: { type: string } }]
    delete:
      responses:
        '200': { description: Removed. }
  /snapshots/detail:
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
                  required: [snapshots],
                  properties: { snapshots: { type: array, items: { $ref: '#/components/schemas/Snapshot' } } },
                }
  /snapshots/{id}: *item
  /share-networks/detail:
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
                  required: [share_networks],
                  properties: { share_networks: { type: array, items: { $ref: '#/components/schemas/ShareNetwork' } } },
                }
  /share-networks/{id}: *item
  /share-networks/{id}/subnets/{subnet}:
    parameters:
      [{ $ref: '#/components/parameters/id' }, { name: subnet, in: path, required: true, schema: { type: string } }]
    delete:
      responses:
        '202': { description: Accepted. }
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Share:
      type: object
      required: [id, status, project_id, metadata, share_network_id, is_public]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        project_id: { type: string }
        created_at: { type: string }
        status: { type: string }
        metadata: { type: object, additionalProperties: { type: string } }
        share_network_id: { type: [string, 'null'] }
        description: { type: [string, 'null'] }
        is_public: { type: [boolean, 'null'] }
        has_replicas: { type: boolean }
        share_group_id: { type: [string, 'null'] }
        task_state: { type: [string, 'null'] }
    Snapshot:
      type: object
      required: [id, status, share_id]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        project_id: { type: string }
        created_at: { type: string }
        status: { type: string }
        share_id: { type: string }
        description: { type: [string, 'null'] }
        metadata: { type: object, additionalProperties: { type: string }, x-since: '2.73' }
    ShareNetwork:
      type: object
      required: [id, project_id]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        project_id: { type: string }
        created_at: { type: string }
        neutron_subnet_id: { type: [string, 'null'] }
        share_network_subnets:
          {
            type: array,
            items:
              {
                type: object,
                required: [id, neutron_subnet_id],
                properties:
                  {
                    id: { type: string },
                    neutron_subnet_id: { type: [string, 'null'] },
                    availability_zone: { type: [string, 'null'] },
                  },
              },
            x-since: '2.51',
          }
