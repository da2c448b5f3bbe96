from collect.rigs.fixtures import no_real_devices

__all__ = ["no_real_devices"]
