import pytest
from pytest_django.asserts import assertContains, assertNotContains

from games.models import Variant

pytestmark = pytest.mark.django_db


def test_every_hand_has_a_picture_and_its_exact_count(client):
    page = client.get("/rules/")
    counts = {game: [r.throws for r in page.context[game]] for game in ["poker_dice", "klondike"]}
    assert counts == {
        "poker_dice": [6, 150, 300, 240, 1200, 1800, 3600, 480],
        "klondike": [6, 150, 300, 1200, 1800, 3600, 720],
    }
    assertContains(page, 'aria-label="A K Q J 10"')
    assertContains(page, "46.30%", count=2)  # One pair: 3,600 of 7,776.
    assertContains(page, 'href="/fair/"')


def test_the_variants_on_offer_are_in_plain_words(client):
    page = client.get("/rules/")
    assertContains(page, "Players who tie for a pot share it.", count=2)
    assertContains(page, "the bank wins 4.957%", count=1)


def test_a_retired_variant_is_left_out(client):
    Variant.objects.filter(slug="klondike-pot").update(on_offer=False)
    assertNotContains(client.get("/rules/"), "Klondike for a pot")


def test_a_layout_shows_the_edge_of_each_spot_and_that_the_house_banks(client):
    page = client.get("/rules/")
    assertContains(page, "The house holds the bank in every round.", count=1)
    for spot in "Win", "Lose", "Beat two aces":
        assertContains(page, f"% of what is staked on “{spot}”.", count=1)


def test_the_page_ends_in_a_play_button(client):
    assertContains(client.get("/rules/"), 'method="post" action="/play/"')
