"""Swift's own proxy, account, container and object servers, as one node in one process."""
import logging
import os


class ToLogFile(logging.StreamHandler):
    """Stands in for syslog, the only place that Swift logs to."""

    def __init__(self, *args, **kwargs):
        super().__init__()


def serve(directory, ports):
    etc, state = f'{directory}/etc', f'{directory}/state/swift'
    from swift.common import utils
    # The modules below read this as they load.
    utils.SWIFT_CONF_FILE = f'{etc}/swift.conf'
    utils.validate_hash_conf()
    # 2025.1 has moved it to a module of its own.
    getattr(utils, 'logs', utils).ThreadSafeSysLogHandler = ToLogFile
    utils.eventlet_monkey_patch()
    import eventlet
    import eventlet.wsgi
    from swift.common import wsgi
    from swift.common.ring import RingBuilder

    def listen(name, port):
        app = wsgi.loadapp(f'{etc}/swift-{name}.conf')
        return eventlet.spawn(eventlet.wsgi.server, eventlet.listen(('127.0.0.1', port)), app, utils.NullLogger(),
                              protocol=wsgi.SwiftHttpProtocol, capitalize_response_headers=False)

    os.makedirs(f'{state}/node/disk', exist_ok=True)
    for name in ('account', 'container', 'object'):
        ring = RingBuilder(4, 1, 0)
        ring.add_dev({'id': 0, 'region': 1, 'zone': 1, 'weight': 1, 'device': 'disk',
                      'ip': '127.0.0.1', 'port': ports[name]})
        ring.rebalance()
        ring.get_ring().save(f'{state}/{name}.ring.gz')
        listen(name, ports[name])
    listen('proxy', ports['swift']).wait()
