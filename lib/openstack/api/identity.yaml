openapi: 3.1.0
info: { title: The part of Keystone that unmoor uses, version: '3' }
paths:
  /projects:
    get:
      parameters: [{ name: name, in: query, schema: { type: string } }]
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                {
                  type: object,
                  required: [projects],
                  properties:
                    {
                      projects: { type: array, items: { $ref: '#/components/schemas/Project' } },
                      truncated: { type: boolean },
                    },
                }
  /projects/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema:
                { type: object, required: [project], properties: { project: { $ref: '#/components/schemas/Project' } } }
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Project:
      type: object
      required: [id, name, tags]
      properties:
        id: { type: string }
        name: { type: string }
        domain_id: { type: [string, 'null'] }
        enabled: { type: boolean }
        tags: { type: array, items: { type: string } }
