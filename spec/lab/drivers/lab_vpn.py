"""A VPNaaS driver that makes no tunnels."""
from neutron_vpnaas.services.vpn import service_drivers


class LabVpnDriver(service_drivers.VpnDriver):
    service_type = 'ipsec'

    def nothing(self, *args, **kwargs):
        return None

    create_vpnservice = update_vpnservice = delete_vpnservice = nothing
    create_ipsec_site_connection = update_ipsec_site_connection = delete_ipsec_site_connection = nothing
    start_rpc_listeners = staticmethod(list)
