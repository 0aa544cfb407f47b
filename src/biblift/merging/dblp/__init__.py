"""What dblp knows of our works: harvested once, then adopted work by work."""
