"""Where a work appeared, with dblp-style names: general rules, then tables."""

from biblift.merging.venues.placing import VenueNames, venue_of

__all__ = ["VenueNames", "venue_of"]
