"""Talking HTTP to other people's servers: addresses, logins, retries, and secrets kept secret."""
