import type { KindName } from '../../kinds/resources.js';
import type { ListedMember } from '../../kinds/orchestration/stack-members.js';

/** A resource of a stack, of its nested stacks or of its child stacks, with what Heat will do to it. */
export interface Member extends ListedMember {
  /** `retain` also covers an external resource. `snapshot` is any deletion that may have a step before it. */
  policy: 'delete' | 'snapshot' | 'retain' | 'unknown';
  /** The stack that has it directly. */
  stackId: string;
  /** It is a stack, whose resources are members too. */
  isStack?: boolean;
  /** Heat does not show what its type stands for, if that is an alias. */
  mayBeAlias: boolean;
  /** Those that pause a deletion. */
  hooks: string[];
  /** False only where its definition is known, and maps no block device. */
  mayHaveDisks: boolean;
  hasFailedToDelete: boolean;
}

/** All that was read of one stack before the first write. */
export interface StackContents {
  id: string;
  name: string;
  /** Heat's status. Absent if there is no such stack. */
  state?: string;
  createdAt?: number;
  members: Member[];
  /** For it and each of its nested and child stacks, when that was last updated. */
  versions: Map<string, string | undefined>;
  /** What Kubernetes's OpenStack provider may call the cluster that runs on it, and no other. */
  clusterNames: string[];
  /** What Heat would delete that we cannot see into, in words. */
  unseen: string[];
  /** False if a hook may exist that `members` does not show. */
  knowsHooks: boolean;
  refusals: string[];
}

/** The types whose physical id is that of a resource that Heat deletes and we list. */
const KINDS: Record<string, KindName[]> = {
  'OS::Nova::Server': ['server'],
  'OS::Nova::ServerGroup': ['server-group'],
  'OS::Nova::FloatingIP': ['floating-ip'],
  'OS::Neutron::Net': ['network'],
  'OS::Neutron::ProviderNet': ['network'],
  'OS::Neutron::Subnet': ['subnet'],
  'OS::Neutron::SubnetPool': ['subnet-pool'],
  'OS::Neutron::Port': ['port', 'router-interface'],
  'OS::Neutron::Trunk': ['trunk'],
  'OS::Neutron::Router': ['router'],
  'OS::Neutron::RouterInterface': ['router-interface'],
  'OS::Neutron::ExtraRoute': ['route'],
  'OS::Neutron::FloatingIP': ['floating-ip'],
  'OS::Neutron::SecurityGroup': ['security-group'],
  'OS::Neutron::SecurityGroupRule': ['security-group-rule'],
  'OS::Neutron::VPNService': ['vpn-service'],
  'OS::Neutron::IPsecSiteConnection': ['vpn-connection'],
  'OS::Neutron::IKEPolicy': ['ike-policy'],
  'OS::Neutron::IPsecPolicy': ['ipsec-policy'],
  'OS::Neutron::LBaaS::LoadBalancer': ['load-balancer'],
  'OS::Octavia::LoadBalancer': ['load-balancer'],
  'OS::Cinder::Volume': ['volume'],
  'OS::Glance::Image': ['image'],
  'OS::Glance::WebImage': ['image'],
  'OS::Swift::Container': ['container'],
  'OS::Manila::Share': ['share'],
  'OS::Manila::ShareNetwork': ['share-network'],
  'OS::Heat::Stack': ['stack'],
  'AWS::EC2::Instance': ['server'],
  'AWS::EC2::VPC': ['network'],
  'AWS::EC2::Subnet': ['subnet'],
  'AWS::EC2::RouteTable': ['router'],
  'AWS::EC2::NetworkInterface': ['port'],
  'AWS::EC2::SecurityGroup': ['security-group'],
  'AWS::EC2::EIP': ['floating-ip'],
  'AWS::EC2::Volume': ['volume'],
  'AWS::S3::Bucket': ['container'],
};

export const KINDS_OF_TYPES: readonly KindName[] = Object.values(KINDS).flat();

const anyOf = (...patterns: string[]): RegExp => new RegExp(`^(${patterns.join('|')})$`);

/** Heat gives these the id of another resource, which it leaves. */
const JOINTS = /::(VolumeAttachment|EIPAssociation|ExtraRouteSet|ImageRegistry|EncryptedVolumeType)$/;

/** Types that we do not list, and that hold no data. */
const SETTINGS = anyOf(
  'OS::(Neutron|Octavia|Aodh|Ceilometer|Monasca|Keystone|Ironic|Vitrage)::.+',
  'OS::Nova::(KeyPair|Flavor|HostAggregate|Quota|FloatingIPAssociation)',
  'OS::Cinder::(VolumeAttachment|VolumeType|EncryptedVolumeType|QoSSpecs|QoSAssociation|Quota)',
  'OS::Heat::(None|Value|Delay|RandomString|TestResource|AccessPolicy|ScalingPolicy|DeployedServer|CloudConfig)',
  'OS::Heat::(MultipartMime|SwiftSignal(Handle)?|(Update)?WaitCondition(Handle)?|SoftwareComponent)',
  'OS::Heat::(Software|Structured)(Config|Deployment)',
  'OS::Sahara::(ImageRegistry|ClusterTemplate|NodeGroupTemplate)',
  'OS::Magnum::ClusterTemplate',
  'OS::Manila::(ShareType|SecurityService)',
  'OS::Designate::RecordSet',
  'AWS::EC2::(EIPAssociation|VolumeAttachment|InternetGateway|VPCGatewayAttachment|SubnetRouteTableAssociation)',
  'AWS::(IAM::.+|CloudFormation::WaitCondition(Handle)?|AutoScaling::(LaunchConfiguration|ScalingPolicy))',
);

export const kindsOf = ({ type }: ListedMember): KindName[] | undefined =>
  Object.hasOwn(KINDS, type) ? KINDS[type] : undefined;

/** We cannot see into it, so it may hold data, make ports of its own, or need a server when it is deleted. */
export const isOpaque = (member: Member): boolean => !member.isStack && !kindsOf(member) && !SETTINGS.test(member.type);

/** Any other type may be an alias that we cannot see for one that we list. */
export const mayBe = (member: Member, kind: KindName): boolean =>
  kindsOf(member)?.includes(kind) ?? !JOINTS.test(member.type);

/** Heat may have a server do something first. Until then it has no id. */
export const isDeployment = ({ type }: Member): boolean => /^OS::Heat::(Software|Structured)Deployment/.test(type);

export const isAttachment = ({ type }: Member): boolean => type.endsWith('::VolumeAttachment');

/** Heat is still creating or updating it. */
export const isChanging = ({ state = '' }: StackContents): boolean =>
  state.endsWith('_IN_PROGRESS') && !state.startsWith('DELETE_');

export const nameOf = ({ path }: Member): string => path.slice(path.lastIndexOf('/') + 1);

export const isServer = (member: Member): boolean => !!kindsOf(member)?.includes('server');

export const doomedIn = ({ members }: StackContents): Member[] => members.filter(({ policy }) => policy !== 'retain');
