openapi: 3.1.0
info: { title: The part of Glance that unmoor uses, version: '2.0' }
paths:
  /v2/images:
    get:
      parameters:
        - { name: visibility, in: query, schema: { type: string } }
        - { name: owner, in: query, schema: { type: string } }
        - { name: os_hidden, in: query, schema: { type: boolean } }
        - { name: marker, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: string } }
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [images]
                properties:
                  images: { type: array, items: { $ref: '#/components/schemas/Image' } }
  /v2/images/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': { description: It is there. }
    delete:
      responses:
        '204': { description: Accepted. }
  /v2/images/{id}/tags/{tag}:
    parameters:
      [{ $ref: '#/components/parameters/id' }, { name: tag, in: path, required: true, schema: { type: string } }]
    put:
      responses:
        '204': { description: Added beside the other tags. }
    delete:
      responses:
        '204': { description: Removed. }
  /v2/images/{id}/members:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: The projects that a `shared` image is shared with.
          content:
            application/json:
              schema:
                type: object
                required: [members]
                properties:
                  members:
                    type: array
                    items: { type: object, required: [member_id], properties: { member_id: { type: string } } }
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Image:
      type: object
      required: [id, owner, status, tags, visibility, protected]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        owner: { type: [string, 'null'] }
        status: { type: string }
        created_at: { type: string }
        tags: { type: [array, 'null'], items: { type: string } }
        visibility: { type: string }
        protected: { type: boolean }
