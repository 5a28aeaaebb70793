"""Designate's fake back end has no name server, so its worker sends no NOTIFY and finds every change made."""
from designate.worker.tasks import zone


def install():
    zone.SendNotify.__call__ = lambda task: True
    zone.PollForZone.__call__ = lambda task: 0 if task.zone.action == 'DELETE' else task.zone.serial
