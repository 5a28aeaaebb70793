/** A small likeness of the Heat stack that OpenShift 3.11 installs. */

export const DOMAIN = 'openshift.example.com';
export const nodeName = (index: number | string) => `app-node-${index}.${DOMAIN}`;
export const stackName = (role: string) => `openshift-ansible-${DOMAIN}-${role}`;

const heat_template_version = '2018-08-31';
const ref = (name: string) => ({ get_resource: name });
const param = (name: string) => ({ get_param: name });
const neutron = (type: string, properties: object) => ({ type: `OS::Neutron::${type}`, properties });

/** The nested stack of one node. */
export const NODE_TEMPLATE = {
  heat_template_version,
  parameters: Object.fromEntries(['name', 'subnet', 'net', 'group', 'trunks'].map((one) => [one, { type: 'string' }])),
  resources: {
    port: neutron('Port', {
      network: param('net'),
      fixed_ips: [{ subnet: param('subnet') }],
      security_groups: [param('group')],
      tags: [{ list_join: ['=', ['lab-trunks', param('trunks')]] }],
    }),
    trunk: neutron('Trunk', { name: param('name'), port: ref('port') }),
    server: {
      type: 'OS::Nova::Server',
      properties: {
        name: param('name'),
        image: 'lab-image',
        flavor: 'm1.tiny',
        user_data_format: 'RAW',
        networks: [{ port: { get_attr: ['trunk', 'port_id'] } }],
        metadata: { clusterid: DOMAIN, 'host-type': 'node', 'sub-host-type': 'app' },
      },
    },
  },
};

const network = (role: string, cidr: string) => ({
  [`${role}_net`]: neutron('Net', { name: stackName(`${role}-net`) }),
  [`${role}_subnet`]: neutron('Subnet', { name: stackName(`${role}-subnet`), network: ref(`${role}_net`), cidr }),
});

/** `extra` adds resources to the top-level stack, or replaces them. */
export const stackTemplate = (extra: object = {}) => ({
  heat_template_version,
  parameters: {
    count: { type: 'number', default: 1 },
    removal_policies: { type: 'json', default: [] },
    trunks: { type: 'string', default: 'ovs' },
  },
  resources: {
    ...network('node', '192.168.99.0/24'),
    ...network('pod', '10.11.0.0/24'),
    ...network('service', '172.30.0.0/24'),
    pod_subnet_pool: neutron('SubnetPool', {
      name: stackName('pod-subnet-pool'),
      prefixes: ['10.11.128.0/17'],
      default_prefixlen: 24,
    }),
    router: neutron('Router', { name: stackName('router'), external_gateway_info: { network: 'public' } }),
    node_interface: neutron('RouterInterface', { router: ref('router'), subnet: ref('node_subnet') }),
    service_router_port: neutron('Port', {
      name: stackName('service-subnet-router-port'),
      network: ref('service_net'),
      fixed_ips: [{ subnet: ref('service_subnet'), ip_address: '172.30.0.1' }],
    }),
    service_interface: neutron('RouterInterface', { router: ref('router'), port: ref('service_router_port') }),
    node_group: neutron('SecurityGroup', { name: stackName('node-secgrp') }),
    pod_group: neutron('SecurityGroup', { name: stackName('pod-service-secgrp') }),
    compute_nodes: {
      type: 'OS::Heat::ResourceGroup',
      properties: {
        count: param('count'),
        removal_policies: param('removal_policies'),
        resource_def: {
          type: 'node.yaml',
          properties: {
            name: nodeName('%index%'),
            net: ref('node_net'),
            subnet: ref('node_subnet'),
            group: ref('node_group'),
            trunks: param('trunks'),
          },
        },
      },
    },
    ...extra,
  },
});
