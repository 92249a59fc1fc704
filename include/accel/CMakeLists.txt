# Generated headers.
