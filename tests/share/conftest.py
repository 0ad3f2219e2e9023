from tests.branch.conftest import either, new_shop, shop

__all__ = ["either", "new_shop", "shop"]
