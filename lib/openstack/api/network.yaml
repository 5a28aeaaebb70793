openapi: 3.1.0
info: { title: The part of Neutron that unmoor uses, version: '2.0' }
paths:
  /v2.0/extensions:
    get:
      responses:
        '200':
          description: What this cloud supports.
          content:
            application/json:
              schema:
                type: object
                required: [extensions]
                properties:
                  extensions:
                    type: array
                    items: { type: object, required: [alias], properties: { alias: { type: string } } }
  /v2.0/quotas/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: The project's limits.
          content:
            application/json:
              schema:
                type: object
                properties:
                  quota: { type: object, additionalProperties: { type: integer } }
  /v2.0/ports:
    get:
      parameters: &page
        - { name: project_id, in: query, schema: { type: array, items: { type: string } } }
        - { name: device_id, in: query, description: For ports., schema: { type: array, items: { type: string } } }
        - { name: fields, in: query, schema: { type: array, items: { type: string } } }
        - { name: marker, in: query, schema: { type: string } }
        - { name: limit, in: query, schema: { type: string } }
        - { name: name, in: query, schema: { type: string } }
        - { name: network_id, in: query, description: For ports., schema: { type: array, items: { type: string } } }
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [ports]
                properties:
                  ports: { type: array, items: { $ref: '#/components/schemas/Port' } }
  /v2.0/ports/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    delete: &deleteIfUnchanged
      parameters: [{ $ref: '#/components/parameters/revision' }]
      responses:
        '204': { description: Deleted. }
    put:
      parameters: [{ $ref: '#/components/parameters/revision' }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                port: { type: object, properties: { security_groups: { type: array, items: { type: string } } } }
      responses: &changed
        '200': { description: Changed. }
  /v2.0/trunks:
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [trunks]
                properties:
                  trunks: { type: array, items: { $ref: '#/components/schemas/Trunk' } }
  /v2.0/trunks/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    delete: *deleteIfUnchanged
    put:
      parameters: [{ $ref: '#/components/parameters/revision' }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [trunk]
              properties:
                trunk: { type: object, properties: { admin_state_up: { type: boolean } } }
      responses: *changed
  /v2.0/floatingips:
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [floatingips]
                properties:
                  floatingips: { type: array, items: { $ref: '#/components/schemas/FloatingIp' } }
  /v2.0/floatingips/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    delete: *deleteIfUnchanged
    put:
      parameters: [{ $ref: '#/components/parameters/revision' }]
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                floatingip: { type: object, properties: { port_id: { type: [string, 'null'] } } }
      responses: *changed
  /v2.0/security-groups:
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [security_groups]
                properties:
                  security_groups: { type: array, items: { $ref: '#/components/schemas/SecurityGroup' } }
  /v2.0/security-groups/{id}: &deletable
    parameters: [{ $ref: '#/components/parameters/id' }]
    delete: *deleteIfUnchanged
  /v2.0/networks:
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [networks]
                properties:
                  networks: { type: array, items: { $ref: '#/components/schemas/Network' } }
  /v2.0/networks/{id}: *deletable
  /v2.0/subnets:
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [subnets]
                properties:
                  subnets: { type: array, items: { $ref: '#/components/schemas/Subnet' } }
  /v2.0/subnets/{id}: *deletable
  /v2.0/subnetpools:
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [subnetpools]
                properties:
                  subnetpools: { type: array, items: { $ref: '#/components/schemas/SubnetPool' } }
  /v2.0/subnetpools/{id}: *deletable
  /v2.0/routers:
    get:
      parameters: *page
      responses:
        '200':
          description: One page.
          content:
            application/json:
              schema:
                type: object
                required: [routers]
                properties:
                  routers: { type: array, items: { $ref: '#/components/schemas/Router' } }
  /v2.0/routers/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: It.
          content:
            application/json:
              schema:
                { type: object, required: [router], properties: { router: { $ref: '#/components/schemas/Router' } } }
    delete:
      responses:
        '204': { description: Accepted. }
    put:
      parameters: [{ $ref: '#/components/parameters/revision' }]
      requestBody: &routes
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                router:
                  type: object
                  properties:
                    routes: { type: array, items: { $ref: '#/components/schemas/Route' } }
      responses: *changed
  /v2.0/routers/{id}/remove_extraroutes:
    parameters: [{ $ref: '#/components/parameters/id' }]
    put:
      requestBody: *routes
      responses: *changed
  /v2.0/routers/{id}/remove_router_interface:
    parameters: [{ $ref: '#/components/parameters/id' }]
    put:
      requestBody:
        required: true
        content:
          application/json:
            schema: { type: object, properties: { port_id: { type: string } } }
      responses: *changed
  /v2.0/trunks/{id}/remove_subports:
    parameters: [{ $ref: '#/components/parameters/id' }]
    put:
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                sub_ports: { type: array, items: { type: object, properties: { port_id: { type: string } } } }
      responses: *changed
  /v2.0/rbac-policies:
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
                  required: [rbac_policies],
                  properties: { rbac_policies: { type: array, items: { $ref: '#/components/schemas/RbacPolicy' } } },
                }
  /v2.0/rbac-policies/{id}: &plain
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': { description: It exists. }
    delete:
      responses:
        '202': { description: Accepted. }
  /v2.0/address-groups:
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
                  required: [address_groups],
                  properties: { address_groups: { type: array, items: { $ref: '#/components/schemas/Basic' } } },
                }
  /v2.0/address-groups/{id}: *plain
  /v2.0/address-scopes:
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
                  required: [address_scopes],
                  properties: { address_scopes: { type: array, items: { $ref: '#/components/schemas/Shareable' } } },
                }
  /v2.0/address-scopes/{id}: *plain
  /v2.0/qos/policies:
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
                  required: [policies],
                  properties: { policies: { type: array, items: { $ref: '#/components/schemas/Shareable' } } },
                }
  /v2.0/qos/policies/{id}: *plain
  /v2.0/vpn/vpnservices:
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
                  required: [vpnservices],
                  properties: { vpnservices: { type: array, items: { $ref: '#/components/schemas/VpnService' } } },
                }
  /v2.0/vpn/vpnservices/{id}: *plain
  /v2.0/vpn/ipsec-site-connections:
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
                  required: [ipsec_site_connections],
                  properties:
                    { ipsec_site_connections: { type: array, items: { $ref: '#/components/schemas/VpnConnection' } } },
                }
  /v2.0/vpn/ipsec-site-connections/{id}: *plain
  /v2.0/vpn/endpoint-groups:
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
                  required: [endpoint_groups],
                  properties:
                    { endpoint_groups: { type: array, items: { $ref: '#/components/schemas/VpnEndpointGroup' } } },
                }
  /v2.0/vpn/endpoint-groups/{id}: *plain
  /v2.0/vpn/ikepolicies:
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
                  required: [ikepolicies],
                  properties: { ikepolicies: { type: array, items: { $ref: '#/components/schemas/Basic' } } },
                }
  /v2.0/vpn/ikepolicies/{id}: *plain
  /v2.0/vpn/ipsecpolicies:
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
                  required: [ipsecpolicies],
                  properties: { ipsecpolicies: { type: array, items: { $ref: '#/components/schemas/Basic' } } },
                }
  /v2.0/vpn/ipsecpolicies/{id}: *plain
  /v2.0/fwaas/firewall_groups:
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
                  required: [firewall_groups],
                  properties:
                    { firewall_groups: { type: array, items: { $ref: '#/components/schemas/FirewallGroup' } } },
                }
  /v2.0/fwaas/firewall_groups/{id}: *plain
  /v2.0/fwaas/firewall_policies:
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
                  required: [firewall_policies],
                  properties:
                    { firewall_policies: { type: array, items: { $ref: '#/components/schemas/FirewallPolicy' } } },
                }
  /v2.0/fwaas/firewall_policies/{id}: *plain
  /v2.0/fwaas/firewall_rules:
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
                  required: [firewall_rules],
                  properties: { firewall_rules: { type: array, items: { $ref: '#/components/schemas/Shareable' } } },
                }
  /v2.0/fwaas/firewall_rules/{id}: *plain
  /v2.0/floatingips/{id}/port_forwardings:
    parameters: [{ $ref: '#/components/parameters/id' }]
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
                  required: [port_forwardings],
                  properties:
                    { port_forwardings: { type: array, items: { $ref: '#/components/schemas/PortForwarding' } } },
                }
  /v2.0/floatingips/{id}/port_forwardings/{forwarding}:
    parameters:
      [{ $ref: '#/components/parameters/id' }, { name: forwarding, in: path, required: true, schema: { type: string } }]
    get:
      responses:
        '200': { description: It exists. }
    delete:
      responses:
        '202': { description: Accepted. }
  /v2.0/{collection}:
    parameters: [{ $ref: '#/components/parameters/collection' }]
    get:
      parameters:
        - { name: id, in: query, schema: { type: array, items: { type: string } } }
        - { name: fields, in: query, schema: { type: array, items: { type: string } } }
      responses:
        '200':
          description: The revisions of some items. It only tells when to list again.
          content:
            application/json:
              schema:
                type: object
                additionalProperties:
                  type: array
                  items: { type: object, properties: { id: { type: string }, revision_number: { type: integer } } }
  /v2.0/security-group-rules/{id}:
    parameters: [{ $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200':
          description: It exists.
          content:
            application/json:
              schema:
                type: object
                required: [security_group_rule]
                properties:
                  security_group_rule:
                    type: object
                    required: [id]
                    properties:
                      id: { type: string }
                      project_id: { type: string, x-since: project-id }
                      tenant_id: { type: string }
  /v2.0/{collection}/{id}:
    parameters: [{ $ref: '#/components/parameters/collection' }, { $ref: '#/components/parameters/id' }]
    get:
      responses:
        '200': { description: It exists. }
  /v2.0/{collection}/{id}/tags/{tag}:
    parameters:
      - { $ref: '#/components/parameters/collection' }
      - { $ref: '#/components/parameters/id' }
      - { name: tag, in: path, required: true, schema: { type: string } }
    put:
      responses:
        '201': { description: Added beside the other tags. }
    delete:
      responses:
        '204': { description: Removed. }
components:
  parameters:
    collection: { name: collection, in: path, required: true, schema: { type: string } }
    id: { name: id, in: path, required: true, schema: { type: string } }
    revision: { name: If-Match, in: header, schema: { type: string } }
  schemas:
    Common:
      type: object
      required: [id]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        description: { type: [string, 'null'], x-since: standard-attr-description }
        status: { type: [string, 'null'] }
        project_id: { type: string, x-since: project-id }
        tenant_id: { type: string }
        tags: { type: array, items: { type: string }, x-since: standard-attr-tag }
        created_at: { type: [string, 'null'], x-since: standard-attr-timestamp }
        revision_number: { type: integer, x-since: standard-attr-revisions }
        qos_policy_id: { type: [string, 'null'] }
    Named:
      allOf:
        - $ref: '#/components/schemas/Common'
        - { type: object, required: [name], properties: { name: { type: [string, 'null'] } } }
    Port:
      allOf:
        - $ref: '#/components/schemas/Named'
        - type: object
          required: [device_id, device_owner, network_id, fixed_ips]
          properties:
            device_id: { type: string }
            device_owner: { type: string }
            network_id: { type: string }
            fixed_ips:
              type: array
              items:
                type: object
                required: [subnet_id]
                properties: { subnet_id: { type: string }, ip_address: { type: string } }
            security_groups: { type: array, items: { type: string }, x-since: security-group }
    Trunk:
      allOf:
        - $ref: '#/components/schemas/Named'
        - type: object
          required: [port_id, sub_ports, admin_state_up]
          properties:
            port_id: { type: string }
            admin_state_up: { type: boolean }
            sub_ports:
              type: array
              items: { type: object, required: [port_id], properties: { port_id: { type: string } } }
    FloatingIp:
      allOf:
        - $ref: '#/components/schemas/Common'
        - type: object
          required: [floating_ip_address, port_id]
          properties:
            floating_ip_address: { type: string }
            port_forwardings:
              {
                type: array,
                items: { type: object, properties: { protocol: { type: string } } },
                x-since: expose-port-forwarding-in-fip,
              }
            port_id: { type: [string, 'null'] }
    SecurityGroup:
      allOf:
        - $ref: '#/components/schemas/Named'
        - type: object
          required: [security_group_rules]
          properties:
            security_group_rules:
              type: array
              items:
                type: object
                required: [id, direction, remote_group_id]
                properties:
                  id: { type: string }
                  direction: { type: string }
                  protocol: { type: [string, 'null'] }
                  remote_group_id: { type: [string, 'null'] }
                  remote_address_group_id: { type: [string, 'null'], x-since: security-groups-remote-address-group }
    Subnet:
      allOf:
        - $ref: '#/components/schemas/Named'
        - type: object
          required: [network_id, cidr]
          properties:
            network_id: { type: string }
            cidr: { type: string }
            subnetpool_id: { type: [string, 'null'], x-since: subnet_allocation }
    Route:
      type: object
      required: [destination, nexthop]
      properties:
        destination: { type: string }
        nexthop: { type: string }
    Router:
      allOf:
        - $ref: '#/components/schemas/Named'
        - type: object
          properties:
            routes: { type: array, items: { $ref: '#/components/schemas/Route' }, x-since: extraroute }
            external_gateway_info:
              {
                type: [object, 'null'],
                properties: { network_id: { type: string }, qos_policy_id: { type: [string, 'null'] } },
              }
    Network:
      allOf:
        - $ref: '#/components/schemas/Named'
        - type: object
          required: [shared, subnets]
          properties:
            shared: { type: boolean }
            subnets: { type: array, items: { type: string } }
            router:external: { type: boolean, x-since: external-net }
    SubnetPool:
      allOf:
        - $ref: '#/components/schemas/Named'
        - type: object
          required: [shared]
          properties:
            shared: { type: boolean }
            address_scope_id: { type: [string, 'null'], x-since: address-scope }
    Basic:
      type: object
      required: [id]
      properties:
        id: { type: string }
        name: { type: [string, 'null'] }
        description: { type: [string, 'null'] }
        status: { type: [string, 'null'] }
        project_id: { type: string }
        tenant_id: { type: string }
        tags: { type: array, items: { type: string } }
        created_at: { type: [string, 'null'] }
    Shareable:
      allOf:
        - $ref: '#/components/schemas/Basic'
        - type: object
          required: [shared]
          properties:
            shared: { type: boolean }
    RbacPolicy:
      allOf:
        - $ref: '#/components/schemas/Basic'
        - type: object
          required: [object_type, object_id, action, target_tenant]
          properties:
            object_type: { type: string }
            object_id: { type: string }
            action: { type: string }
            target_tenant: { type: string }
    VpnService:
      allOf:
        - $ref: '#/components/schemas/Basic'
        - type: object
          required: [router_id, subnet_id]
          properties:
            router_id: { type: string }
            subnet_id: { type: [string, 'null'] }
    VpnConnection:
      allOf:
        - $ref: '#/components/schemas/Basic'
        - type: object
          required: [vpnservice_id, ikepolicy_id, ipsecpolicy_id]
          properties:
            vpnservice_id: { type: string }
            ikepolicy_id: { type: string }
            ipsecpolicy_id: { type: string }
            local_ep_group_id: { type: [string, 'null'] }
            peer_ep_group_id: { type: [string, 'null'] }
    VpnEndpointGroup:
      allOf:
        - $ref: '#/components/schemas/Basic'
        - type: object
          required: [type, endpoints]
          properties:
            type: { type: string }
            endpoints: { type: array, items: { type: string } }
    FirewallGroup:
      allOf:
        - $ref: '#/components/schemas/Shareable'
        - type: object
          required: [name, ports, ingress_firewall_policy_id, egress_firewall_policy_id]
          properties:
            ports: { type: array, items: { type: string } }
            ingress_firewall_policy_id: { type: [string, 'null'] }
            egress_firewall_policy_id: { type: [string, 'null'] }
    FirewallPolicy:
      allOf:
        - $ref: '#/components/schemas/Shareable'
        - type: object
          required: [name, firewall_rules]
          properties:
            firewall_rules: { type: array, items: { type: string } }
    PortForwarding:
      type: object
      required: [id, internal_port_id]
      properties:
        id: { type: string }
        internal_port_id: { type: string }
        protocol: { type: string }
        external_port: { type: [integer, 'null'] }
        external_port_range: { type: [string, 'null'] }
