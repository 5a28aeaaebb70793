openapi: 3.1.0
info: { title: The part of Heat that unmoor uses, version: '1' }
paths:
  /stacks:
    get:
      parameters:
        - { name: marker, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: string } }
        - { name: show_hidden, in: query, schema: { type: boolean } }
        - { name: show_nested, in: query, schema: { type: boolean } }
        - { name: tenant, in: query, schema: { type: string } }
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [stacks]
                properties:
                  stacks: { type: array, items: { $ref: '#/components/schemas/Stack' } }
  /stacks/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': &wholeStack
          description: It. The id alone redirects to the name and id.
          content:
            application/json:
              schema:
                { type: object, required: [stack], properties: { stack: { $ref: '#/components/schemas/WholeStack' } } }
  /stacks/{name}/{id}:
    parameters: &nameAndId
      - { name: name, in: path, required: true, schema: { type: string } }
      - { $ref: '#/components/parameters/id' }
    get:
      parameters: [{ name: resolve_outputs, in: query, schema: { type: boolean } }]
      responses:
        '200': *wholeStack
    delete:
      responses:
        '204': { description: Accepted. }
  /stacks/{name}/{id}/template:
    parameters: *nameAndId
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Template' }
  /stacks/{name}/{id}/resources:
    parameters: *nameAndId
    get:
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [resources]
                properties:
                  resources: { type: array, items: { $ref: '#/components/schemas/Resource' } }
  /stacks/{name}/{id}/environment:
    parameters: *nameAndId
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema:
                type: object
                required: [resource_registry]
                properties:
                  resource_registry: { type: object, additionalProperties: true }
  /stacks/{name}/{id}/snapshots:
    parameters: *nameAndId
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema:
                type: object
                required: [snapshots]
                properties:
                  snapshots: { type: array, items: { type: object } }
  /stacks/{name}/{id}/events:
    parameters: *nameAndId
    get:
      parameters:
        - { name: nested_depth, in: query, schema: { type: integer } }
        - { name: sort_dir, in: query, schema: { type: string } }
        - { name: marker, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: string } }
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema:
                type: object
                required: [events]
                properties:
                  events: { type: array, items: { $ref: '#/components/schemas/Event' } }
  /stacks/{name}/{id}/resources/{resource}/events/{event}:
    parameters:
      - { name: name, in: path, required: true, schema: { type: string } }
      - { $ref: '#/components/parameters/id' }
      - { name: resource, in: path, required: true, schema: { type: string } }
      - { name: event, in: path, required: true, schema: { type: string } }
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema:
                type: object
                required: [event]
                properties:
                  event: { type: object, required: [resource_type], properties: { resource_type: { type: string } } }
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Stack:
      type: object
      required: [id, stack_name, stack_status, creation_time, updated_time, tags, links]
      properties:
        id: { type: string }
        stack_name: { type: string }
        stack_status: { type: string }
        stack_status_reason: { type: [string, 'null'] }
        creation_time: { type: string }
        updated_time: { type: [string, 'null'] }
        project: { type: string }
        tags: { type: [array, 'null'], items: { type: string } }
        links: { $ref: '#/components/schemas/Links' }
    WholeStack:
      allOf:
        - $ref: '#/components/schemas/Stack'
        - type: object
          required: [parent, parameters]
          properties:
            parent: { type: [string, 'null'] }
            parameters: { type: object, additionalProperties: true }
    Links:
      type: array
      items: { type: object, required: [rel, href], properties: { rel: { type: string }, href: { type: string } } }
    Resource:
      type: object
      required: [resource_name, resource_type, resource_status, physical_resource_id, links]
      properties:
        resource_name: { type: string }
        resource_type: { type: string }
        resource_status: { type: string }
        resource_status_reason: { type: [string, 'null'] }
        physical_resource_id: { type: [string, 'null'] }
        links: { $ref: '#/components/schemas/Links' }
    Event:
      type: object
      required: [id, resource_name, resource_status, resource_status_reason, physical_resource_id, links]
      properties:
        id: { type: string }
        resource_name: { type: string }
        resource_status: { type: string }
        resource_status_reason: { type: [string, 'null'] }
        physical_resource_id: { type: [string, 'null'] }
        links: { $ref: '#/components/schemas/Links' }
    Template:
      type: object
      properties:
        resources: { type: object, additionalProperties: { type: object, additionalProperties: true } }
        Resources: { type: object, additionalProperties: { type: object, additionalProperties: true } }
