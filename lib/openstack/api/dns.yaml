openapi: 3.1.0
info: { title: The part of Designate that unmoor uses, version: '2.0' }
paths:
  /v2/zones:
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
                {
                  type: object,
                  required: [zones],
                  properties: { zones: { type: array, items: { $ref: '#/components/schemas/Zone' } } },
                }
  /v2/zones/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': { description: It exists. }
    delete:
      responses:
        '202': { description: Accepted. }
  /v2/reverse/floatingips:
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
                  required: [floatingips],
                  properties: { floatingips: { type: array, items: { $ref: '#/components/schemas/Ptr' } } },
                }
  /v2/reverse/floatingips/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema: { $ref: '#/components/schemas/Ptr' }
    patch:
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { ptrdname: { type: [string, 'null'] } } }
      responses:
        '202': { description: Accepted. }
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    Zone:
      type: object
      required: [id, name, project_id, status, action]
      properties:
        id: { type: string }
        name: { type: string }
        project_id: { type: string }
        status: { type: string }
        action: { type: string }
        created_at: { type: string }
        pool_id: { type: string }
        shared: { type: boolean }
    Ptr:
      type: object
      required: [id, ptrdname]
      properties:
        id: { type: string }
        ptrdname: { type: [string, 'null'] }
        address: { type: string }
        action: { type: [string, 'null'] }
