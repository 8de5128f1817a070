"""The release. It stands apart so that the library's rooms need not import the whole package."""

VERSION = "0.3.0"
