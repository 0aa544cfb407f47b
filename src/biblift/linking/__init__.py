"""Link: people, streams and citations are joined across works, and with dblp."""
