"""Cinder's backup service, with nothing attached and nothing stored."""
import io

from cinder.backup import driver
from cinder.backup import manager
from cinder.volume import volume_utils

# os-brick would probe the host's disks as root.
volume_utils.brick_get_connector_properties = lambda *args, **kwargs: {}


class LabBackupDriver(driver.BackupDriver):
    def nothing(self, *args, **kwargs):
        return None

    backup = restore = delete_backup = nothing


class LabBackupManager(manager.BackupManager):
    def _attach_device(self, *args, **kwargs):
        return {'device': {'path': io.BytesIO()}}

    def _detach_device(self, *args, **kwargs):
        return None
