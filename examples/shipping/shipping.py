"""What a parcel costs to send, in cents."""

FREE_FROM = 5000


def postage(grams: int, order_total: int, is_express: bool = False) -> int:
    if grams <= 0:
        raise ValueError("a parcel must weigh something")
    if order_total >= FREE_FROM and not is_express:
        return 0
    price = 400 + 100 * (grams // 1000)
    return 2 * price if is_express else price
