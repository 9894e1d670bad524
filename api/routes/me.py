from ninja import Field, Router, Schema

from accounts.requests import UserRequest

router = Router(tags=["me"])


class Me(Schema):
    name: str
    chips: int = Field(description="In the wallet.")
    tables: list[str] = Field(description="The codes of those where the user sits.")


@router.get("me", response=Me)
def me(request: UserRequest) -> Me:
    user = request.user
    tables = user.seats.filter(left_at=None).order_by("id").values_list("table__code", flat=True)
    return Me(name=user.username, chips=user.wallet.balance, tables=list(tables))
