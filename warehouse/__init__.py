"""What is stored in a home and how it is published."""

from warehouse.errors import WarehouseError
from warehouse.reading import connect

__all__ = ["WarehouseError", "connect"]
