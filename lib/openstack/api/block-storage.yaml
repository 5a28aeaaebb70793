openapi: 3.1.0
info: { title: The part of Cinder that unmoor uses, version: '3.64' }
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
  /volumes/detail:
    get:
      parameters: &page
        - { name: marker, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: string } }
        - { name: all_tenants, in: query, schema: { type: string } }
        - { name: project_id, in: query, schema: { type: string } }
        - { name: volume_id, in: query, description: Not for volumes., schema: { type: string } }
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [volumes]
                properties:
                  volumes: { type: array, items: { $ref: '#/components/schemas/Volume' } }
  /volumes/{id}: &item
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: It exists.
          content:
            application/json:
              schema:
                type: object
                properties:
                  volume: &status { type: object, properties: { status: { type: string } } }
                  snapshot: *status
                  backup: *status
    delete:
      responses:
        '202': { description: Accepted. }
  /volumes/{id}/metadata: &metadata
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
                metadata: { $ref: '#/components/schemas/Metadata' }
      responses:
        '200': { description: Merged into the other keys. }
  /volumes/{id}/action:
    parameters: [{ $ref: '#/components/parameters/id' }]
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, required: [os-detach], properties: { os-detach: { type: object } } }
      responses:
        '202': { description: Accepted. }
  /volumes/{id}/metadata/{key}: &metadataKey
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
                type: object
                required: [snapshots]
                properties:
                  snapshots: { type: array, items: { $ref: '#/components/schemas/Snapshot' } }
  /snapshots/{id}: *item
  /snapshots/{id}/metadata: *metadata
  /snapshots/{id}/metadata/{key}: *metadataKey
  /attachments:
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [attachments]
                properties:
                  attachments: { type: array, items: { $ref: '#/components/schemas/Attachment' } }
  /attachments/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    delete:
      responses:
        '200': { description: Deleted. }
  /backups/detail:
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
                  required: [backups],
                  properties: { backups: { type: array, items: { $ref: '#/components/schemas/Backup' } } },
                }
  /backups/{id}: *item
  /groups/detail:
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
                  required: [groups],
                  properties: { groups: { type: array, items: { $ref: '#/components/schemas/Group' } } },
                }
  /groups/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': { description: It exists. }
    put:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              {
                type: object,
                properties: { group: { type: object, properties: { remove_volumes: { type: string } } } },
              }
      responses:
        '202': { description: Accepted. }
  /groups/{id}/action:
    parameters: [{ $ref: '#/components/parameters/id' }]
    post:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              {
                type: object,
                properties: { delete: { type: object, properties: { delete-volumes: { type: boolean } } } },
              }
      responses:
        '202': { description: Accepted. }
  /group_snapshots/detail:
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
                  required: [group_snapshots],
                  properties:
                    { group_snapshots: { type: array, items: { $ref: '#/components/schemas/GroupSnapshot' } } },
                }
  /group_snapshots/{id}: *item
  /os-volume-transfer/detail:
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
                  required: [transfers],
                  properties: { transfers: { type: array, items: { $ref: '#/components/schemas/Transfer' } } },
                }
  /os-volume-transfer/{id}: *item
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Metadata: { type: object, additionalProperties: { type: string } }
    Volume:
      type: object
      required: [id, name, description, status, metadata, attachments]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        status: { type: string }
        description: { type: [string, 'null'] }
        created_at: { type: string }
        metadata: { $ref: '#/components/schemas/Metadata' }
        bootable: { type: string }
        snapshot_id: { type: [string, 'null'] }
        source_volid: { type: [string, 'null'] }
        group_id: { type: [string, 'null'], x-since: '3.13' }
        consistencygroup_id: { type: [string, 'null'] }
        encrypted: { type: boolean }
        encryption_key_id: { type: string }
        volume_image_metadata: { type: object, properties: { image_id: { type: string } } }
        os-vol-tenant-attr:tenant_id: { type: string }
        attachments:
          type: array
          items:
            type: object
            required: [server_id]
            properties:
              server_id: { type: [string, 'null'] }
              attached_at: { type: [string, 'null'] }
    Snapshot:
      type: object
      required: [id, name, status, metadata, volume_id]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        status: { type: string }
        description: { type: [string, 'null'] }
        volume_id: { type: string }
        created_at: { type: string }
        metadata: { $ref: '#/components/schemas/Metadata' }
        group_snapshot_id: { type: [string, 'null'], x-since: '3.14' }
        os-extended-snapshot-attributes:project_id: { type: string }
    Attachment:
      type: object
      required: [id, volume_id]
      properties:
        id: { type: string }
        volume_id: { type: string }
        instance: { type: [string, 'null'] }
    Backup:
      type: object
      required: [id, status, volume_id, is_incremental, has_dependent_backups]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        status: { type: string }
        created_at: { type: string }
        volume_id: { type: string }
        is_incremental: { type: boolean }
        has_dependent_backups: { type: boolean }
        fail_reason: { type: [string, 'null'] }
        metadata: { type: object, additionalProperties: { type: string }, x-since: '3.43' }
        encryption_key_id: { type: string }
        os-backup-project-attr:project_id: { type: string }
    Group:
      type: object
      required: [id, status]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        status: { type: string }
        created_at: { type: string }
        project_id: { type: string }
    GroupSnapshot:
      type: object
      required: [id, status, group_id]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        status: { type: string }
        created_at: { type: string }
        group_id: { type: string }
        project_id: { type: string }
    Transfer:
      type: object
      required: [id, volume_id]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        created_at: { type: string }
        volume_id: { type: string }
        source_project_id: { type: [string, 'null'] }
