openapi: 3.1.0
info: { title: The part of Nova that unmoor uses, version: '2.85' }
paths:
  /:
    get:
      responses:
        '200':
          description: The version document. Its URL never has a project id.
          content:
            application/json:
              schema:
                type: object
                properties:
                  version: { type: object, properties: { version: { type: string } } }
  /limits:
    get:
      responses:
        '200':
          description: The project's limits.
          content:
            application/json:
              schema:
                type: object
                properties:
                  limits:
                    type: object
                    properties:
                      absolute: { type: object, properties: { maxTotalInstances: { type: integer } } }
  /os-simple-tenant-usage/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      parameters:
        [{ name: start, in: query, schema: { type: string } }, { name: end, in: query, schema: { type: string } }]
      responses:
        '200':
          description: Every cell has answered.
          content:
            application/json:
              schema: { type: object, required: [tenant_usage], properties: { tenant_usage: { type: object } } }
  /servers:
    get:
      parameters:
        - { name: marker, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: string } }
        - { name: status, in: query, schema: { type: array, items: { type: string } } }
        - { name: changes-since, in: query, schema: { type: string } }
        - { name: all_tenants, in: query, schema: { type: string } }
        - { name: project_id, in: query, schema: { type: string } }
      responses:
        '200':
          description: One page of ids. It only tells when to list again.
          content:
            application/json:
              schema:
                type: object
                required: [servers]
                properties:
                  servers:
                    type: array
                    items: { type: object, required: [id], properties: { id: { type: string } } }
  /servers/detail:
    get:
      parameters:
        - { name: marker, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: string } }
        - { name: status, in: query, schema: { type: string } }
        - { name: changes-since, in: query, schema: { type: string } }
        - { name: all_tenants, in: query, schema: { type: string } }
        - { name: project_id, in: query, schema: { type: string } }
      responses:
        '200':
          description: One page of servers.
          content:
            application/json:
              schema:
                type: object
                required: [servers]
                properties:
                  servers:
                    type: array
                    items: { oneOf: [{ $ref: '#/components/schemas/Server' }, { $ref: '#/components/schemas/Stub' }] }
  /servers/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: The server, even if it is soft-deleted.
          content:
            application/json:
              schema:
                type: object
                required: [server]
                properties:
                  server: { $ref: '#/components/schemas/Server' }
    delete:
      responses:
        '204': { description: Accepted. The server is deleted later or ends in ERROR. }
  /servers/{id}/action:
    parameters: [{ $ref: '#/components/parameters/id' }]
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              oneOf:
                - { type: object, required: [forceDelete], properties: { forceDelete: { type: 'null' } } }
                - { type: object, required: [unlock], properties: { unlock: { type: 'null' } } }
                - { type: object, required: [os-stop], properties: { os-stop: { type: 'null' } } }
      responses:
        '202': { description: Accepted. }
  /servers/{id}/os-instance-actions:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: What was done to it. From microversion 2.21 a deleted server answers too, until it is archived.
          content:
            application/json:
              schema:
                type: object
                required: [instanceActions]
                properties:
                  instanceActions: { type: array, items: { type: object } }
  /servers/{id}/metadata:
    parameters: [{ $ref: '#/components/parameters/id' }]
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [metadata]
              properties:
                metadata: { type: object, additionalProperties: { type: string } }
      responses:
        '200': { description: Added beside the other keys. }
  /servers/{id}/metadata/{key}:
    parameters:
      - { $ref: '#/components/parameters/id' }
      - { name: key, in: path, required: true, schema: { type: string } }
    delete:
      responses:
        '204': { description: Removed. }
  /servers/{id}/os-volume_attachments:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: Its volumes, even while it is shelved.
          content:
            application/json:
              schema:
                type: object
                required: [volumeAttachments]
                properties:
                  volumeAttachments:
                    type: array
                    items:
                      type: object
                      required: [volumeId]
                      properties:
                        volumeId: { type: string }
                        device: { type: [string, 'null'] }
                        delete_on_termination: { type: boolean, description: From microversion 2.79. }
  /servers/{id}/os-volume_attachments/{volume_id}:
    parameters:
      - { $ref: '#/components/parameters/id' }
      - { name: volume_id, in: path, required: true, schema: { type: string } }
    put:
      description: Needs microversion 2.85.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [volumeAttachment]
              properties:
                volumeAttachment:
                  type: object
                  required: [volumeId, delete_on_termination]
                  properties:
                    volumeId: { type: string }
                    delete_on_termination: { type: boolean }
      responses:
        '202': { description: Changed. }
  /os-server-groups:
    get:
      parameters:
        - { name: offset, in: query, schema: { type: integer } }
        - { name: limit, in: query, schema: { type: integer } }
        - { name: all_projects, in: query, schema: { type: string } }
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [server_groups]
                properties:
                  server_groups: { type: array, items: { $ref: '#/components/schemas/ServerGroup' } }
  /os-server-groups/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': { description: It exists. }
    delete:
      responses:
        '204': { description: Accepted. }
  /os-keypairs/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': { description: The user has a key pair of this name. }
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Stub:
      description: From microversion 2.69, a server whose cell does not answer.
      type: object
      required: [id, status]
      properties:
        id: { type: string }
        status: { type: string, pattern: ^UNKNOWN$ }
    Server:
      type: object
      required: [id, name, status, tenant_id, metadata, created, locked, image, os-extended-volumes:volumes_attached]
      properties:
        id: { type: string }
        name: { type: string }
        status: { type: string }
        tenant_id: { type: string }
        created: { type: string }
        updated: { type: [string, 'null'] }
        metadata: { type: object, additionalProperties: { type: string } }
        tags: { type: array, items: { type: string }, x-since: '2.26' }
        locked: { type: boolean, description: From microversion 2.9. }
        image:
          description: An empty string when the server boots from a volume.
          oneOf: [{ type: string }, { type: object, required: [id], properties: { id: { type: string } } }]
        fault: { type: object, properties: { message: { type: string } } }
        OS-SRV-USG:launched_at: { type: [string, 'null'] }
        OS-EXT-STS:task_state: { type: [string, 'null'] }
        os-extended-volumes:volumes_attached:
          type: array
          items:
            type: object
            required: [id, delete_on_termination]
            properties:
              id: { type: string }
              delete_on_termination: { type: [boolean, 'null'], description: From microversion 2.3. }
    ServerGroup:
      type: object
      required: [id, name, members]
      properties:
        id: { type: string }
        name: { type: string }
        project_id: { type: string, description: From microversion 2.13. }
        members: { type: array, items: { type: string } }
