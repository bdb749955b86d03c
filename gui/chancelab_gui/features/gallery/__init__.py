"""The gallery: every puzzle as a card with a picture. Nothing of it loads until it is first opened."""
