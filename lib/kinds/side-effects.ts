// What each `openstack` command that we suggest does besides freeing a resource. No sentence names a resource, so that
// one of them serves thousands of commands.

/** The first that matches counts. */
const SIDE_EFFECTS: [command: RegExp, effect: string][] = [
  [/ (show|list)( |$)/, 'That only shows what is in the way, and changes nothing.'],
  [
    /^(server remove security group|port unset --security-group) /,
    'Traffic that only this security group allows will stop.',
  ],
  [/^server remove port /, 'The server loses that network connection, and its fixed and floating IPs on it.'],
  [/^server remove volume /, 'The server loses that disk. Unmount it first.'],
  [/^server unlock /, 'Someone locked the server to protect it. The next run deletes it.'],
  [/^server delete /, 'Nova also deletes each volume that has delete_on_termination, with its data.'],
  [/^loadbalancer delete /, 'This deletes the load balancer, with its listeners and pools. Its traffic stops.'],
  [/^floating ip unset /, 'Traffic to that floating IP stops.'],
  [/^floating ip delete /, 'This releases the floating IP. You may not get the same address again.'],
  [/^router (unset|remove) /, 'Traffic that takes this way through the router stops.'],
  [/^network trunk /, "The server loses the VLANs of the trunk's subports."],
  [/^security group rule delete /, 'Traffic that only this rule allows will stop.'],
  [/^firewall /, 'This changes what the firewall lets through.'],
  [/^vpn /, 'This deletes a part of a VPN. Its traffic stops.'],
  [
    /^subnet delete /,
    "This deletes a subnet that is not part of the teardown. If it is another project's, an administrator must do that.",
  ],
  [/^subnet pool set /, 'The subnets of the pool leave the address scope, which changes how routers treat them.'],
  [/^ptr record unset /, 'The floating IP loses its reverse DNS name.'],
  [/^image set --unprotected /, 'Someone protected the image. The next run deletes it.'],
  [/^(image|share) (set --private|set --public|remove project) /, 'Other projects can then no longer use it.'],
  [/ set --(state|status) error /, 'Only an administrator can reset the status.'],
  [/^volume transfer request delete /, 'This cancels the transfer. The other project can no longer accept it.'],
  [
    /volume attachment delete /,
    'First have an administrator confirm that the server no longer exists. If it does, it loses its disk.',
  ],
  [/^stack hook clear /, 'Heat then goes on with the deletion. Do first whatever the hook was set for.'],
  [/^stack update .* -t TEMPLATE /, 'Put the path of the edited template in place of TEMPLATE.'],
  [/^stack update /, 'Heat then deletes the server, with the other resources of its place in the group.'],
  [/(^| )(volume|share(?! network)|zone) .*delete /, 'This deletes data that is not part of the teardown, for good.'],
  [/ delete /, 'This deletes something that is not part of the teardown.'],
];

export function sideEffectOf(command: readonly string[]): string {
  const line = command.join(' ');
  return SIDE_EFFECTS.find(([pattern]) => pattern.test(line))?.[1] ?? 'This changes more than the teardown would.';
}
