openapi: 3.1.0
info: { title: The part of Octavia that unmoor uses, version: '2.0' }
paths:
  /:
    get:
      responses:
        '200':
          description: Every version that it supports.
          content:
            application/json:
              schema:
                type: object
                required: [versions]
                properties:
                  versions:
                    type: array
                    items: { type: object, required: [id], properties: { id: { type: string } } }
  /v2/lbaas/loadbalancers:
    get:
      parameters: &page
        - { name: project_id, in: query, schema: { type: string } }
        - { name: marker, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: string } }
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [loadbalancers]
                properties:
                  loadbalancers: { type: array, items: { $ref: '#/components/schemas/LoadBalancer' } }
  /v2/lbaas/loadbalancers/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema:
                type: object
                required: [loadbalancer]
                properties:
                  loadbalancer: { $ref: '#/components/schemas/LoadBalancer' }
    put:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                loadbalancer: { type: object, properties: { tags: { type: array, items: { type: string } } } }
      responses:
        '200': { description: Changed. }
    delete:
      parameters: [{ name: cascade, in: query, schema: { type: boolean } }]
      responses:
        '204': { description: Accepted. }
  /v2/lbaas/listeners:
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
                  required: [listeners],
                  properties: { listeners: { type: array, items: { $ref: '#/components/schemas/TlsUser' } } },
                }
  /v2/lbaas/pools:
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
                  required: [pools],
                  properties: { pools: { type: array, items: { $ref: '#/components/schemas/TlsUser' } } },
                }
  /v2/lbaas/pools/{id}/members:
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
                required: [members]
                properties:
                  members:
                    type: array
                    items:
                      type: object
                      required: [id, address, subnet_id, created_at]
                      properties:
                        id: { type: string }
                        address: { type: string }
                        subnet_id: { type: [string, 'null'] }
                        created_at: { type: string }
components:
  parameters:
    id: { name: id, in: path, required: true, schema: { type: string } }
  schemas:
    LoadBalancer:
      type: object
      required: [id, name, description, project_id, provisioning_status, vip_port_id, vip_subnet_id, pools]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        description: { type: [string, 'null'] }
        project_id: { type: string }
        provisioning_status: { type: string }
        created_at: { type: string }
        tags: { type: [array, 'null'], items: { type: string }, x-since: v2.5 }
        vip_port_id: { type: [string, 'null'] }
        vip_subnet_id: { type: [string, 'null'] }
        pools: { type: array, items: { type: object, required: [id], properties: { id: { type: string } } } }
        additional_vips:
          type: [array, 'null']
          items:
            type: object
            properties: { subnet_id: { type: [string, 'null'] }, ip_address: { type: [string, 'null'] } }
    TlsUser:
      type: object
      required: [id, loadbalancers]
      properties:
        id: { type: string }
        loadbalancers: { type: array, items: { type: object, required: [id], properties: { id: { type: string } } } }
        default_tls_container_ref: { type: [string, 'null'] }
        client_ca_tls_container_ref: { type: [string, 'null'] }
        client_crl_container_ref: { type: [string, 'null'] }
        tls_container_ref: { type: [string, 'null'] }
        ca_tls_container_ref: { type: [string, 'null'] }
        crl_container_ref: { type: [string, 'null'] }
        sni_container_refs: { type: [array, 'null'], items: { type: string } }
