"""Whether a bound port may gain or lose a trunk: Neutron's OVN driver says yes, and its Open vSwitch driver no.

The tag lab-trunks=ovs or lab-trunks=ovn on the port outranks LAB_TRUNKS.
"""
import os

from neutron.services.trunk import rules
from neutron_lib.plugins import directory


def install():
    # Neutron asks its driver without saying which port it means, so the question is wrapped.
    ask_driver = rules.TrunkPortValidator.can_be_trunked_or_untrunked

    def steered(self, context):
        tags = directory.get_plugin().get_port(context, self.port_id).get('tags', ())
        if 'lab-trunks=ovs' in tags or (os.environ['LAB_TRUNKS'] == 'ovs' and 'lab-trunks=ovn' not in tags):
            return not self.is_bound(context)
        return ask_driver(self, context)

    rules.TrunkPortValidator.can_be_trunked_or_untrunked = steered
