"""A module for each topic. Each lists its routers in `ROUTERS`."""

import importlib
import pkgutil

from fastapi import APIRouter

_BUSIEST = ("spectating", "results")  # A request is held against each route in turn.


def all_routers() -> list[APIRouter]:
    names = [module.name for module in pkgutil.iter_modules(__path__)]
    names.sort(key=lambda name: name not in _BUSIEST)
    modules = [importlib.import_module(f"{__name__}.{name}") for name in names]
    return [router for module in modules for router in module.ROUTERS]
