"""Prefect flows, the command line, and the local servers."""

from flows.launch import run

__all__ = ["run"]
