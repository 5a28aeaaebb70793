"""Soft deletion for one server at a time.

Nova's own switch, reclaim_instance_interval, covers the whole cloud.
"""
from nova import exception
from nova import objects


def install():
    objects.register_all()
    from nova.compute import api
    delete = api.API.delete

    def steered(self, context, instance):
        # The choice that Nova's servers controller makes when its switch is on.
        if instance.metadata.get('lab-soft-delete') == '1':
            try:
                return self.soft_delete(context, instance)
            except exception.InstanceInvalidState:
                pass
        return delete(self, context, instance)

    api.API.delete = steered
