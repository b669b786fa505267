"""Thin layers over other libraries. Each is imported only on request."""
