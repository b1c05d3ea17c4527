import pytest
from shipping import postage


def test_charges_by_weight():
    assert postage(2500, 1000) == 600


def test_charges_something():
    assert postage(2500, 1000) > 0


def test_large_order_is_free():
    assert postage(2500, 9000) == 0


def test_free_from_the_very_limit():
    assert postage(2500, 5000) == 0


def test_express_is_never_free():
    assert postage(500, 9000, is_express=True) == 800


def test_refuses_an_empty_parcel():
    with pytest.raises(ValueError, match="must weigh"):
        postage(0, 1000)
