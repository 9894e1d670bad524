from accounts.models.site_settings import SiteSettings
from accounts.models.user import User
from accounts.models.wallet import Transfer, Wallet

__all__ = ["SiteSettings", "Transfer", "User", "Wallet"]
