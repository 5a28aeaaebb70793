"""Stands in for ovn-controller: a chassis that claims the ports which are sent to it, and wires nothing."""
import os
import time

from ovs import poller
from ovs.db import idl

COLUMNS = {
    'SB_Global': ['nb_cfg'],
    'Chassis': ['name'],
    'Chassis_Private': ['name', 'nb_cfg', 'nb_cfg_timestamp'],
    'Port_Binding': ['logical_port', 'type', 'parent_port', 'requested_chassis', 'chassis', 'up'],
}


def claim_ports(bindings, chassis):
    sent = {row.logical_port for row in bindings if row.requested_chassis}
    for row in bindings:
        # A subport follows its parent.
        ours = (row.parent_port or [row.logical_port])[0] in sent
        if row.type == '' and ours != bool(row.chassis):
            row.chassis, row.up = [chassis] if ours else [], [ours]


def show_life(private, nb_cfg):
    """Neutron binds no port to a chassis that lags behind this counter."""
    if private.nb_cfg != nb_cfg:
        private.nb_cfg, private.nb_cfg_timestamp = nb_cfg, int(time.time() * 1000)


def main():
    schema = idl.SchemaHelper('/usr/share/ovn/ovn-sb.ovsschema')
    for table, columns in COLUMNS.items():
        schema.register_columns(table, columns)
    south = idl.Idl(f'unix:{os.environ["LAB_DIR"]}/run/ovn-sb.sock', schema)
    seen = south.change_seqno
    while True:
        south.run()
        if seen == south.change_seqno:
            waiting = poller.Poller()
            south.wait(waiting)
            waiting.block()
            continue
        seen = south.change_seqno
        rows = {table: list(south.tables[table].rows.values()) for table in COLUMNS}
        if all(rows[table] for table in ('SB_Global', 'Chassis', 'Chassis_Private')):
            change = idl.Transaction(south)
            claim_ports(rows['Port_Binding'], rows['Chassis'][0])
            show_life(rows['Chassis_Private'][0], rows['SB_Global'][0].nb_cfg)
            change.commit_block()
